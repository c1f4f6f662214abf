package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.workspace.WorkspaceUtils;

/** Lends ND4J's arrays to the library as ndops_arrays until it is closed, and adopts results. */
final class Loans implements AutoCloseable {
  /** Keeps the memory that the handles point to. */
  private final List<INDArray> lent = new ArrayList<>();

  private final List<Long> handles = new ArrayList<>();

  @Override
  public void close() {
    handles.forEach(ModelCalls::freeArray);
    Reference.reachabilityFence(lent);
  }

  long lend(String name, Object value) {
    if (!(value instanceof INDArray)) {
      throw new IllegalArgumentException(
          "the input '" + name + "' must be an INDArray or a List of them");
    }
    INDArray array = (INDArray) value;
    WorkspaceUtils.assertValidArray(array, "the input '" + name + "'");
    if (array.isCompressed()) {
      array = Nd4j.getCompressor().decompress(array);
    }
    // Models do not know ND4J's empty array of rank 0.
    if (array.isEmpty() && array.rank() == 0) {
      array = Nd4j.create(array.dataType(), 0);
    }

    lent.add(array);
    long handle = array.isS() ? copyStrings(array) : wrap(name, array);
    handles.add(handle);
    return handle;
  }

  private static long wrap(String name, INDArray array) {
    long data = Addresses.ofElements(array);
    if (data != 0 && !liesInItsBuffer(array)) {
      throw new IllegalArgumentException("the input '" + name + "' reaches outside its buffer");
    }
    return ModelCalls.wrap(data, array.dataType().toInt(), Addresses.ofShape(array));
  }

  private static boolean liesInItsBuffer(INDArray array) {
    DataBuffer data = array.data();
    long first = data.offset();
    long last = first;
    for (int axis = 0; axis < array.rank(); axis++) {
      long span = Math.multiplyExact(array.shape()[axis] - 1, array.stride()[axis]);
      first = Math.addExact(first, Math.min(span, 0));
      last = Math.addExact(last, Math.max(span, 0));
    }
    return first >= 0 && last < Math.max(data.underlyingLength(), data.offset() + data.length());
  }

  private static List<String> textsOf(INDArray array) {
    if (array.isEmpty()) {
      return List.of();
    }
    Utf8Buffer data = (Utf8Buffer) array.data();
    return array.rank() == 0
        ? List.of(data.getString(0))
        : Strings.pick(data, array.shape(), array.stride(), 0);
  }

  private static long copyStrings(INDArray array) {
    List<String> texts = textsOf(array);
    Strings image = Strings.of(texts);
    long handle =
        ModelCalls.fromStrings(
            image.addressPointer().address(), texts.size(), Addresses.ofShape(array));
    Reference.reachabilityFence(image);
    return handle;
  }

  /** The array's axes must lie in row-major order. Its handle stays the caller's to free. */
  static INDArray adopt(long handle) {
    long[] fields = ModelCalls.array(handle);
    DataType type = ModelCalls.dataTypeOf(fields[1]);
    long[] shape = Addresses.wordsAt(fields[3], (int) fields[2]);
    long length = shape.length == 0 ? 1 : Shape.lengthOf(shape);
    if (length == 0) {
      return Nd4j.create(type, shape);
    }

    long[] denseStrides = Nd4j.getStrides(shape, 'c');
    if (type == DataType.UTF8) {
      return Nd4j.create(stringsOf(handle, length), shape, denseStrides, 0, 'c', type);
    }

    // A decoder's cache has gaps.
    long[] strides = Addresses.wordsAt(fields[4], shape.length);
    long span = 1;
    for (int axis = 0; axis < shape.length; axis++) {
      span += (shape[axis] - 1) * strides[axis];
    }

    long kept = ModelCalls.share(handle);
    Block block = Block.adopt(fields[0], span * type.width(), () -> ModelCalls.freeArray(kept));
    DataBuffer data = new NdopsBuffer(type, span, block);
    return Nd4j.create(data, shape, span == length ? denseStrides : strides, 0, 'c', type);
  }

  private static Strings stringsOf(long handle, long count) {
    List<String> texts = new ArrayList<>();
    for (long k = 0; k < count; k++) {
      texts.add(new String(ModelCalls.string(handle, k), UTF_8));
    }
    return Strings.of(texts);
  }
}
