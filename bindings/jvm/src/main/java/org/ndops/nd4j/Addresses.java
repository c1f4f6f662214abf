package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;
import org.nd4j.nativeblas.OpaqueDataBuffer;

/** Between ND4J's objects and the plain addresses that {@link Abi} takes. Null is 0. */
final class Addresses {
  private Addresses() {}

  private static final class BarePointer extends Pointer {
    BarePointer(long start, long elements) {
      address = start;
      limit = elements;
      capacity = elements;
    }

    @Override
    public int sizeof() {
      return 1;
    }
  }

  /** A pointer that owns nothing. A typed pointer made from it has that many elements. */
  static Pointer pointerTo(long address, long elements) {
    return new BarePointer(address, elements);
  }

  static long of(Pointer pointer, int elementSize) {
    return pointer == null ? 0 : pointer.address() + pointer.position() * elementSize;
  }

  /** The library's handle of a buffer. No two buffers of one call may have the same slot. */
  static long ofHandle(OpaqueDataBuffer handle, int slot) {
    return handle instanceof NdopsBuffer.Handle
        ? ((NdopsBuffer.Handle) handle).buffer().lendHandle(CallScratch.current(), slot)
        : of(handle, 1);
  }

  static long ofHandle(INDArray array, CallScratch scratch, int slot) {
    DataBuffer data = dataOf(array);
    if (data instanceof NdopsBuffer) {
      return ((NdopsBuffer) data).lendHandle(scratch, slot);
    }
    return data == null ? 0 : ((BaseCpuDataBuffer) data).getOpaqueDataBuffer().address();
  }

  /** The address of an array's first element. */
  static long ofElements(INDArray array) {
    DataBuffer data = dataOf(array);
    return data == null ? 0 : of(data.addressPointer(), data.getElementSize());
  }

  static long ofShape(INDArray array) {
    return array.shapeInfoDataBuffer().addressPointer().address();
  }

  private static DataBuffer dataOf(INDArray array) {
    DataBuffer data = array.data();
    if (data != null && data.wasClosed()) {
      throw NdopsBuffer.closed();
    }
    return array.isEmpty() ? null : data;
  }

  static long[] wordsAt(long address, int count) {
    long[] words = new long[count];
    if (count > 0) {
      LongIndexer.create(new LongPointer(pointerTo(address, count))).get(0, words);
    }
    return words;
  }

  static Pointer copyOf(String text) {
    return text == null ? null : new BytePointer(text, UTF_8);
  }

  static String textAt(long address) {
    return address == 0 ? null : new BytePointer(pointerTo(address, 0)).getString(UTF_8);
  }

  static UnsupportedOperationException unsupported(String function) {
    return new UnsupportedOperationException("ndops does not have libnd4j's function " + function);
  }
}
