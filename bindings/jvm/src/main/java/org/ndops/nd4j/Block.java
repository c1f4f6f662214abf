package org.ndops.nd4j;

import java.lang.ref.Cleaner;

/** Native memory, given back when this object is collected or released. */
final class Block {
  static final Cleaner CLEANER = Cleaner.create();

  final long address;
  private final Cleaner.Cleanable lease;

  private Block(long start, Runnable giveBack) {
    address = start;
    lease = CLEANER.register(this, giveBack);
  }

  /** It is not initialised. */
  static Block allocate(long bytes) {
    int sizeClass = MemoryPool.classFor(bytes);
    long start = MemoryPool.SHARED.take(sizeClass);
    return new Block(start, () -> MemoryPool.SHARED.giveBack(start, sizeClass));
  }

  /** Takes over memory that the library has allocated. */
  static Block adopt(long start, long bytes, Runnable free) {
    MemoryPool.SHARED.count(bytes);
    return new Block(
        start,
        () -> {
          free.run();
          MemoryPool.SHARED.discount(bytes);
        });
  }

  void release() {
    lease.clean();
  }
}
