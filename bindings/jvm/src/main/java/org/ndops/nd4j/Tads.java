package org.ndops.nd4j;

import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.TadPack;

/**
 * The shape and offsets of an array's sub-arrays ("tensors along dimensions"). libnd4j's ABI keeps
 * each such pack for ever. These are cached up to a budget, and then left to the collector.
 */
final class Tads {
  private static final long BUDGET_BYTES = 32L << 20;
  private static final long BYTES_BESIDE_OFFSETS = 4096;

  /** No op but a shuffle asks for more at once. */
  private static final int PACKS_PER_CALL = 4;

  private static final Map<Key, TadPack> CACHE = new ConcurrentHashMap<>();
  private static final AtomicLong CACHED_BYTES = new AtomicLong();
  private static final ThreadLocal<Loans> LOANS = ThreadLocal.withInitial(Loans::new);

  private static final class Key {
    private final long[] shapeInfo;
    private final int[] axes;

    Key(long[] shapeInfo, int[] axes) {
      this.shapeInfo = shapeInfo;
      this.axes = axes;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Key
          && Arrays.equals(shapeInfo, ((Key) other).shapeInfo)
          && Arrays.equals(axes, ((Key) other).axes);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(shapeInfo) + Arrays.hashCode(axes);
    }
  }

  /** ND4J keeps only a pack's addresses during a call, so each thread holds on to its latest. */
  private static final class Loans {
    final Deque<TadPack> packs = new ArrayDeque<>();
    int limit = PACKS_PER_CALL;
  }

  private Tads() {}

  static TadPack of(INDArray array, int[] axes) {
    TadPack pack = CACHE.get(new Key(array.shapeInfoJava(), axes));
    if (pack == null) {
      pack = make(array, axes);
      long bytes = pack.getTadOffsets().length() * Long.BYTES + BYTES_BESIDE_OFFSETS;
      if (CACHED_BYTES.addAndGet(bytes) > BUDGET_BYTES) {
        CACHE.clear();
        CACHED_BYTES.set(bytes);
      }
      CACHE.put(new Key(array.shapeInfoJava().clone(), axes.clone()), pack);
    }

    Loans loans = LOANS.get();
    loans.packs.addLast(pack);
    while (loans.packs.size() > loans.limit) {
      loans.packs.removeFirst();
    }
    return pack;
  }

  /** Runs a call that uses any number of packs at once. */
  static void keepAllDuring(Runnable call) {
    Loans loans = LOANS.get();
    loans.limit = Integer.MAX_VALUE;
    try {
      call.run();
    } finally {
      loans.limit = PACKS_PER_CALL;
    }
  }

  private static TadPack make(INDArray array, int[] axes) {
    int words = Shapes.wordCount(array.rank());
    CallScratch.Lists lists = CallScratch.current().lists(axes.length + words);
    long axesAt = lists.add(axes);
    long tadShape = lists.reserve(words);
    long shape = Addresses.ofShape(array);

    long count = Extensions.writeTads(shape, axesAt, axes.length, tadShape, 0);
    DataBuffer offsets = new NdopsBuffer(DataType.INT64, count, false, null);
    Extensions.writeTads(shape, axesAt, axes.length, tadShape, offsets.addressPointer().address());
    Reference.reachabilityFence(array);
    return new TadPack(ShapeBuffer.copyOf(tadShape), offsets);
  }
}
