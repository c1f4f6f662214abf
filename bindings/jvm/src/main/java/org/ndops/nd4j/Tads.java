package org.ndops.nd4j;

import java.lang.ref.Reference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.api.shape.TadPack;
import org.nd4j.shade.guava.math.LongMath;
import org.nd4j.shade.guava.primitives.Ints;

/**
 * The shape and offsets of an array's sub-arrays ("tensors along dimensions"). libnd4j's ABI keeps
 * each such pack for ever. These are cached up to a budget, and then left to the collector.
 */
final class Tads {
  private static final long BUDGET_BYTES = 32L << 20;
  private static final long BYTES_OF_A_PACK = 4096;

  /** No op but a shuffle asks for more at once. */
  private static final int PACKS_PER_CALL = 4;

  private static final Map<Key, TadPack> PACKS = new ConcurrentHashMap<>();
  private static final Map<List<Long>, NdopsBuffer> OFFSETS = new ConcurrentHashMap<>();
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
    TadPack pack = PACKS.get(new Key(array.shapeInfoJava(), axes));
    if (pack == null) {
      pack = make(array, axes);
      charge(BYTES_OF_A_PACK);
      PACKS.put(new Key(array.shapeInfoJava().clone(), axes.clone()), pack);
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

  private static void charge(long bytes) {
    if (CACHED_BYTES.addAndGet(bytes) > BUDGET_BYTES) {
      PACKS.clear();
      OFFSETS.clear();
      CACHED_BYTES.set(bytes);
    }
  }

  private static TadPack make(INDArray array, int[] axes) {
    int words = Shapes.wordCount(array.rank());
    CallScratch.Lists lists = CallScratch.current().lists(axes.length + words);
    long axesAt = lists.add(axes);
    long tadShape = lists.reserve(words);
    long count = Extensions.writeTads(Addresses.ofShape(array), axesAt, axes.length, tadShape, 0);
    Reference.reachabilityFence(array);

    DataBuffer shape = ShapeBuffer.copyOf(tadShape);
    DataBuffer offsets =
        count <= 1
            ? new NdopsBuffer(DataType.INT64, count, true, null)
            : new NdopsBuffer(sharedOffsets(gridOf(array, axes)), 0, count);
    return new TadPack(shape, offsets);
  }

  /**
   * The extent and stride of each axis that the sub-arrays do not span. The first extent is rounded
   * up, so that batches of many sizes share their offsets.
   */
  private static List<Long> gridOf(INDArray array, int[] axes) {
    List<Long> grid = new ArrayList<>();
    for (int axis = 0; axis < array.rank(); axis++) {
      long extent = array.size(axis);
      if (!Ints.contains(axes, axis) && !Ints.contains(axes, axis - array.rank())) {
        grid.add(grid.isEmpty() ? LongMath.ceilingPowerOfTwo(extent) : extent);
        grid.add(array.stride()[axis]);
      }
    }
    return grid;
  }

  private static NdopsBuffer sharedOffsets(List<Long> grid) {
    NdopsBuffer offsets = OFFSETS.get(grid);
    if (offsets == null) {
      offsets = offsetsOn(grid);
      charge(offsets.length() * Long.BYTES);
      OFFSETS.put(grid, offsets);
    }
    return offsets;
  }

  private static NdopsBuffer offsetsOn(List<Long> grid) {
    // A further axis, of one element, stands for the sub-arrays.
    int last = grid.size() / 2;
    long[] dims = new long[last + 1];
    long[] strides = new long[last + 1];
    Arrays.setAll(dims, axis -> axis < last ? grid.get(2 * axis) : 1);
    Arrays.setAll(strides, axis -> axis < last ? grid.get(2 * axis + 1) : 1);
    DataBuffer shape = ShapeBuffer.of(dims, strides, 'c', DataType.INT8, false).getFirst();
    NdopsBuffer offsets = new NdopsBuffer(DataType.INT64, Shape.lengthOf(dims), false, null);

    int words = Shapes.wordCount(dims.length);
    CallScratch.Lists lists = CallScratch.current().lists(1 + words);
    Extensions.writeTads(
        shape.addressPointer().address(),
        lists.add(new int[] {last}),
        1,
        lists.reserve(words),
        offsets.addressPointer().address());
    Reference.reachabilityFence(shape);
    return offsets;
  }
}
