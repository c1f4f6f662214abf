package org.ndops.nd4j;

/**
 * One thread's block for tiny buffers. They share it, so that the collector has one reference to
 * track for many scalars and lists of axes.
 */
final class Slab {
  static final int LARGEST_PIECE = 256;

  private static final int BYTES = 2048;
  private static final int ALIGNMENT = 16;
  private static final ThreadLocal<Slab> CURRENT = ThreadLocal.withInitial(Slab::new);

  private Block block;
  private int used = BYTES;

  static Slab current() {
    return CURRENT.get();
  }

  /** The address of so many zero bytes, which last for as long as {@link #block} is kept. */
  long cut(int bytes) {
    int rounded = Math.max(ALIGNMENT, (bytes + ALIGNMENT - 1) & -ALIGNMENT);
    if (used + rounded > BYTES) {
      block = Block.allocate(BYTES);
      used = 0;
      Addresses.pointerTo(block.address, BYTES).zero();
    }
    used += rounded;
    return block.address + used - rounded;
  }

  /** The block of the latest piece. */
  Block block() {
    return block;
  }
}
