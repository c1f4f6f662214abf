package org.ndops.nd4j;

import java.util.Arrays;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.cpu.nativecpu.buffer.LongBuffer;

/** A shapeInfo, freed with the last array that has it. Those in recent use are shared. */
final class ShapeBuffer extends LongBuffer {
  static final long EMPTY_FLAG = 8;

  private static final long serialVersionUID = 1;
  private static final int CACHE_BITS = 13;
  private static final int WAYS = 4;

  /** Read without a lock: an entry's fields are final, and a lost one is only made again. */
  private static final Entry[] CACHE = new Entry[(1 << CACHE_BITS) + WAYS];

  private static final class Entry {
    final long[] dims;
    final long[] strides;
    final long traits;
    final ShapeBuffer buffer;
    final long[] words;

    Entry(long[] dims, long[] strides, long traits, ShapeBuffer buffer) {
      this.dims = dims.clone();
      this.strides = strides.clone();
      this.traits = traits;
      this.buffer = buffer;
      words = buffer.asLong();
    }
  }

  /** Keeps the memory for as long as a call holds the pointer. */
  private static final class Words extends LongPointer {
    private final DataBuffer memory;

    Words(long[] values) {
      super((Pointer) null);
      memory = new NdopsBuffer(DataType.INT64, values.length, false, null);
      ((LongIndexer) memory.indexer()).put(0, values);
      address = memory.addressPointer().address();
      limit = values.length;
      capacity = values.length;
    }
  }

  private final transient Words start;

  private ShapeBuffer(Words words) {
    super(words, words.capacity());
    start = words;
    setConstant(true);
  }

  static ShapeBuffer copyOf(long shapeInfo) {
    int count = Shapes.wordCount((int) Addresses.wordsAt(shapeInfo, 1)[0]);
    return new ShapeBuffer(new Words(Addresses.wordsAt(shapeInfo, count)));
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

    Entry made = new Entry(dims, strides, traits, make(dims, strides, order, type, isEmpty));
    System.arraycopy(CACHE, first, CACHE, first + 1, WAYS - 1);
    CACHE[first] = made;
    return new Pair<>(made.buffer, made.words);
  }

  private static ShapeBuffer make(
      long[] dims, long[] strides, char order, DataType type, boolean isEmpty) {
    int rank = dims.length;
    CallScratch.Lists lists = CallScratch.current().lists(2 * rank + Shapes.wordCount(rank));
    long dimsAt = lists.add(dims);
    long stridesAt = lists.add(Arrays.copyOf(strides, rank));
    long shapeInfo = lists.reserve(Shapes.wordCount(rank));
    Extensions.writeShapeInfo(rank, dimsAt, stridesAt, type.toInt(), order, isEmpty, shapeInfo);
    return copyOf(shapeInfo);
  }

  @Override
  public Pointer addressPointer() {
    return start;
  }

  private Object writeReplace() {
    return new LongBuffer(asLong());
  }
}
