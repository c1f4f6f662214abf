package org.ndops.nd4j;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The native memory of arrays.
 *
 * <p>It comes back in bursts, after a collection. Blocks are then kept for a few seconds, since the
 * page faults of new memory cost more than most ops that fill it. The collector cannot see this
 * memory, so the pool asks for a collection when it has grown by an allowance.
 */
final class MemoryPool {
  static final MemoryPool SHARED = new MemoryPool();

  private static final long LARGEST_REQUEST = 1L << 46;
  private static final long IDLE_SECONDS = 5;
  private static final int ATTEMPTS = 4;

  /** The longest wait for the cleaner, which hears nothing if System.gc() is disabled. */
  private static final long CLEANING_MILLIS = 200;

  /** The allowance doubles, up to the heap's size, while collecting takes more of the time. */
  private static final double COLLECTING_SHARE = 0.1;

  private static final class Shelf {
    final Deque<Long> blocks = new ArrayDeque<>();

    /** How many have lain here since the last sweep. */
    int idle;
  }

  private final List<Shelf> shelves = new ArrayList<>();
  private final long heapBytes = Runtime.getRuntime().maxMemory();
  private long allowance = Math.max(heapBytes / 8, 32L << 20);
  private long limit = Long.MAX_VALUE;
  private long inUse;
  private long shelved;

  /** The least that has been in use since the last collection: an estimate of what is alive. */
  private long alive;

  private long lastCollection = System.nanoTime();
  private boolean isSweepDue;

  private MemoryPool() {
    for (int sizeClass = 0; sizeClass <= classFor(LARGEST_REQUEST); sizeClass++) {
      shelves.add(new Shelf());
    }
  }

  /** Sizes are rounded up to one of eight steps between powers of two. */
  static int classFor(long bytes) {
    if (bytes < 0 || bytes > LARGEST_REQUEST) {
      throw new OutOfMemoryError("ndops cannot allocate " + bytes + " bytes");
    }
    long last = Math.max(bytes, 64) - 1;
    int shift = Long.SIZE - Long.numberOfLeadingZeros(last) - 4;
    return 8 * shift + (int) (last >> shift & 7);
  }

  private static long bytesOf(int sizeClass) {
    return (9L + sizeClass % 8) << (sizeClass / 8);
  }

  long take(int sizeClass) {
    if (claimCollection()) {
      collect();
    }
    long address = tryToTake(sizeClass);
    for (int attempt = 1; address == 0; attempt++) {
      if (attempt == ATTEMPTS) {
        throw new OutOfMemoryError(
            "ndops cannot allocate "
                + bytesOf(sizeClass)
                + " bytes beside the "
                + bytesInUse()
                + " in use");
      }
      collectAndWait();
      freeShelvedBlocks();
      address = tryToTake(sizeClass);
    }
    return address;
  }

  /** For memory from elsewhere, which also waits for the collector. */
  void count(long bytes) {
    if (claimCollection()) {
      collect();
    }
    synchronized (this) {
      inUse += bytes;
    }
  }

  synchronized void discount(long bytes) {
    inUse -= bytes;
    alive = Math.min(alive, inUse);
  }

  synchronized void giveBack(long address, int sizeClass) {
    long bytes = bytesOf(sizeClass);
    discount(bytes);
    if (shelved + bytes > allowance) {
      Abi.freeHost(address);
      return;
    }

    shelves.get(sizeClass).blocks.push(address);
    shelved += bytes;
    scheduleSweep();
  }

  synchronized long bytesInUse() {
    return inUse;
  }

  synchronized long limit() {
    return limit;
  }

  synchronized void setLimit(long bytes) {
    limit = bytes;
  }

  private synchronized long tryToTake(int sizeClass) {
    long bytes = bytesOf(sizeClass);
    if (bytes > limit - inUse) {
      return 0;
    }

    Shelf shelf = shelves.get(sizeClass);
    long address;
    if (shelf.blocks.isEmpty()) {
      address = Abi.mallocHost(bytes, 0);
    } else {
      address = shelf.blocks.pop();
      shelf.idle = Math.min(shelf.idle, shelf.blocks.size());
      shelved -= bytes;
    }
    inUse += address == 0 ? 0 : bytes;
    return address;
  }

  private synchronized boolean claimCollection() {
    boolean isDue = inUse - alive > allowance;
    if (isDue) {
      alive = inUse;
    }
    return isDue;
  }

  private void collect() {
    long start = System.nanoTime();
    collectAndWait();
    long end = System.nanoTime();
    synchronized (this) {
      if (end - start > COLLECTING_SHARE * (end - lastCollection) && allowance < heapBytes) {
        allowance *= 2;
      }
      lastCollection = end;
    }
  }

  /** Blocks come back on the cleaner's thread, which a busy allocator would otherwise outrun. */
  private static void collectAndWait() {
    CompletableFuture<Void> cleaned = new CompletableFuture<>();
    Block.CLEANER.register(new Object(), () -> cleaned.complete(null));
    System.gc();
    cleaned.completeOnTimeout(null, CLEANING_MILLIS, TimeUnit.MILLISECONDS).join();
  }

  private void scheduleSweep() {
    if (!isSweepDue && shelved > 0) {
      isSweepDue = true;
      CompletableFuture.delayedExecutor(IDLE_SECONDS, TimeUnit.SECONDS, Runnable::run)
          .execute(this::sweep);
    }
  }

  private synchronized void sweep() {
    freeIdleBlocks();
    isSweepDue = false;
    scheduleSweep();
  }

  private synchronized void freeShelvedBlocks() {
    shelves.forEach(shelf -> shelf.idle = shelf.blocks.size());
    freeIdleBlocks();
  }

  private void freeIdleBlocks() {
    for (int sizeClass = 0; sizeClass < shelves.size(); sizeClass++) {
      Shelf shelf = shelves.get(sizeClass);
      for (int k = 0; k < shelf.idle; k++) {
        Abi.freeHost(shelf.blocks.removeLast());
      }
      shelved -= shelf.idle * bytesOf(sizeClass);
      shelf.idle = shelf.blocks.size();
    }
  }
}
