package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.iter.NdIndexIterator;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;

/**
 * A buffer of strings that holds UTF-8, and can be written to a stream. Its n strings are n + 1
 * offsets of 64 bits, and then the text.
 */
final class Strings extends Utf8Buffer {
  private static final long serialVersionUID = 1;

  Strings(long count, boolean zeroed) {
    super(count, zeroed);
  }

  Strings(byte[] image, long count) {
    super(image, count);
  }

  static Strings of(Collection<String> strings) {
    List<byte[]> texts = strings.stream().map(s -> s.getBytes(UTF_8)).collect(Collectors.toList());
    long bytes = (texts.size() + 1L) * Long.BYTES + texts.stream().mapToLong(t -> t.length).sum();
    ByteBuffer image = ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.nativeOrder());

    long end = 0;
    image.putLong(end);
    for (byte[] text : texts) {
      end += text.length;
      image.putLong(end);
    }
    texts.forEach(image::put);
    return new Strings(image.array(), texts.size());
  }

  /** Whether an array so laid out would show other strings than all of these, in their order. */
  static boolean isView(DataBuffer data, long[] dims, long[] strides, long offset) {
    if (!(data instanceof Utf8Buffer) || Shape.lengthOf(dims) == 0) {
      return false;
    }
    return offset != 0
        || Shape.lengthOf(dims) != ((Utf8Buffer) data).getNumWords()
        || !Arrays.equals(strides, Nd4j.getStrides(dims, 'c'));
  }

  /** What a view would show, in row-major order. Strings cannot be reached by strides. */
  static List<String> pick(Utf8Buffer source, long[] dims, long[] strides, long offset) {
    List<String> picked = new ArrayList<>();
    for (NdIndexIterator places = new NdIndexIterator('c', dims); places.hasNext(); ) {
      long[] place = places.next();
      long index = offset;
      for (int axis = 0; axis < dims.length; axis++) {
        index += place[axis] * strides[axis];
      }
      picked.add(source.getString(index));
    }
    return picked;
  }

  @Override
  public void write(DataOutputStream output) throws IOException {
    byte[] image = new byte[Math.toIntExact(length)];
    new BytePointer(addressPointer()).get(image);

    output.writeUTF(allocationMode.name());
    output.writeLong(length);
    output.writeUTF(type.name());
    output.writeLong(numWords);
    output.write(image);
  }

  @Override
  protected void readContent(DataInputStream input, DataType stored, DataType wanted) {
    try {
      numWords = input.readLong();
      byte[] image = new byte[Math.toIntExact(length)];
      input.readFully(image);
      new BytePointer(addressPointer()).put(image);
    } catch (IOException cause) {
      throw new UncheckedIOException("the stream ended or failed inside an array", cause);
    }
  }
}
