package org.ndops.nd4j;

import java.lang.ref.Cleaner;

/** Uninitialised native memory, given back when this object is collected or released. */
final class Block {
  static final Cleaner CLEANER = Cleaner.create();

  final long address;
  private final Cleaner.Cleanable lease;

  private Block(long start, int sizeClass) {
    address = start;
    lease = CLEANER.register(this, () -> MemoryPool.SHARED.giveBack(start, sizeClass));
  }

  static Block allocate(long bytes) {
    int sizeClass = MemoryPool.classFor(bytes);
    return new Block(MemoryPool.SHARED.take(sizeClass), sizeClass);
  }

  void release() {
    lease.clean();
  }
}
