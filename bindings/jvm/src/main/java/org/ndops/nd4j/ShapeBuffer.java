package org.ndops.nd4j;

import java.util.Arrays;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.cpu.nativecpu.buffer.LongBuffer;

/** A shapeInfo that the library has interned. Those in recent use are shared between arrays. */
final class ShapeBuffer extends LongBuffer {
  static final long EMPTY_FLAG = 8;

  private static final long serialVersionUID = 1;
  private static final int CACHE_BITS = 13;
  private static final int WAYS = 4;

  /** Read without a lock: an entry's fields are final, and a lost one is only made again. */
  private static final Entry[] CACHE = new Entry[(1 << CACHE_BITS) + WAYS];

  private record Entry(
      long[] dims, long[] strides, long traits, ShapeBuffer buffer, long[] words) {}

  private final transient LongPointer start;

  private ShapeBuffer(long address) {
    super(Addresses.pointerTo(address, 0), Abi.lengthForShapeBufferPointer(address));
    start = new LongPointer(Addresses.pointerTo(address, 0));
    setConstant(true);
  }

  /** The buffer and its words. The element-wise stride is worked out by the library. */
  static Pair<DataBuffer, long[]> of(
      long[] dims, long[] strides, char order, DataType type, boolean isEmpty) {
    long traits = (long) type.ordinal() << 17 | order << 1 | (isEmpty ? 1 : 0);
    long hash = (traits * 31 + Arrays.hashCode(dims)) * 1_000_003 + Arrays.hashCode(strides);
    int first = (int) (hash * 0x9E3779B97F4A7C15L >>> (Long.SIZE - CACHE_BITS));

    for (int slot = first; slot < first + WAYS; slot++) {
      Entry entry = CACHE[slot];
      if (entry != null
          && entry.traits == traits
          && Arrays.equals(entry.dims, dims)
          && Arrays.equals(entry.strides, strides)) {
        return new Pair<>(entry.buffer, entry.words);
      }
    }

    ShapeBuffer buffer = intern(dims, strides, order, type, isEmpty);
    long[] words = buffer.asLong();
    System.arraycopy(CACHE, first, CACHE, first + 1, WAYS - 1);
    CACHE[first] = new Entry(dims.clone(), strides.clone(), traits, buffer, words);
    return new Pair<>(buffer, words);
  }

  private static ShapeBuffer intern(
      long[] dims, long[] strides, char order, DataType type, boolean isEmpty) {
    CallScratch.Lists lists = CallScratch.current().lists(2 * dims.length);
    long dimsAt = lists.add(dims);
    long stridesAt = lists.add(Arrays.copyOf(strides, dims.length));
    long handle = Abi.shapeBuffer(dims.length, dimsAt, stridesAt, type.toInt(), order, 0, isEmpty);
    return new ShapeBuffer(Abi.getConstantShapeBufferPrimary(handle));
  }

  @Override
  public Pointer addressPointer() {
    return start;
  }

  private Object writeReplace() {
    return new LongBuffer(asLong());
  }
}
