package org.ndops.nd4j;

import java.util.Arrays;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * The native objects that one thread reuses for all its calls: a context, buffer handles, and room
 * for lists of arguments. Making them anew would take longer than a small op does.
 */
final class CallScratch {
  private static final ThreadLocal<CallScratch> CURRENT = ThreadLocal.withInitial(CallScratch::new);

  final long context = Abi.createGraphContext(1);
  final long generator = Abi.getGraphContextRandomGenerator(context);

  private long[] handles = new long[0];
  private Block room;
  private LongIndexer words;

  private CallScratch() {
    long owned = context;
    Block.CLEANER.register(this, () -> Abi.deleteGraphContext(owned));
  }

  static CallScratch current() {
    return CURRENT.get();
  }

  /** A handle over some memory, which stays so until its slot is asked for again. */
  long handle(int slot, long address, long bytes) {
    if (slot >= handles.length) {
      addHandles(2 * slot + 16);
    }
    Abi.dbSetPrimaryBuffer(handles[slot], address, bytes);
    return handles[slot];
  }

  private void addHandles(int count) {
    long[] added = new long[count];
    Arrays.setAll(added, k -> Abi.dbCreateExternalDataBuffer(0, DataType.INT8.toInt(), 0, 0));
    Block.CLEANER.register(this, () -> Arrays.stream(added).forEach(Abi::deleteDataBuffer));

    handles = Arrays.copyOf(handles, handles.length + count);
    System.arraycopy(added, 0, handles, handles.length - count, count);
  }

  /** Starts the argument lists of a call, which take at most so many 64-bit words in all. */
  Lists lists(int capacity) {
    if (words == null || capacity > words.size(0)) {
      long size = 2L * capacity + 256;
      room = Block.allocate(size * Long.BYTES);
      words = LongIndexer.create(new LongPointer(Addresses.pointerTo(room.address, size)));
    }
    return new Lists();
  }

  /** Each method appends a C array and gives its address. */
  final class Lists {
    private int used;

    long add(long... values) {
      long address = end();
      for (long value : values) {
        words.put(used++, value);
      }
      return address;
    }

    long add(double[] values) {
      long address = end();
      for (double value : values) {
        words.put(used++, Double.doubleToRawLongBits(value));
      }
      return address;
    }

    long add(boolean[] values) {
      long[] packed = new long[values.length];
      for (int k = 0; k < values.length; k++) {
        packed[k / Long.BYTES] |= (values[k] ? 1L : 0L) << (k % Long.BYTES * Byte.SIZE);
      }
      return add(packed);
    }

    long add(int[] values) {
      long[] packed = new long[values.length];
      for (int k = 0; k < values.length; k++) {
        packed[k / 2] |= Integer.toUnsignedLong(values[k]) << (k % 2 * Integer.SIZE);
      }
      return add(packed);
    }

    long add(DataType[] values) {
      int[] codes = new int[values.length];
      for (int k = 0; k < values.length; k++) {
        codes[k] = values[k].toInt();
      }
      return add(codes);
    }

    /** Room for the library to write so many words. */
    long reserve(int count) {
      long address = end();
      used += count;
      return address;
    }

    private long end() {
      return room.address + (long) used * Long.BYTES;
    }
  }
}
