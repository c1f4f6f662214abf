package org.ndops.nd4j;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.indexer.Indexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;
import org.nd4j.linalg.cpu.nativecpu.buffer.DefaultDataBufferFactory;
import org.nd4j.nativeblas.OpaqueDataBuffer;

/**
 * A buffer of numbers that has no native object of its own: it borrows a handle for each call. So a
 * view, or an array in a workspace, costs no native call and gives the collector nothing to track.
 */
final class NdopsBuffer extends BaseCpuDataBuffer {
  private static final long serialVersionUID = 1;

  /** The stock backend zeroes even uninitialised buffers. That is kept up while it is cheap. */
  private static final long ALWAYS_ZEROED_BYTES = 4096;

  /** The buffer whose memory this is: this one, unless it is a view. */
  private transient NdopsBuffer root = this;

  /** Keeps the memory. Null in a workspace. */
  private transient Block block;

  private transient long start;

  /** The bytes from the start to the end of the root. */
  private transient long reach;

  private transient boolean hasHadViews;

  /** What ND4J's own code takes for the native handle. {@link Addresses} resolves it. */
  static final class Handle extends OpaqueDataBuffer {
    private final NdopsBuffer buffer;

    private Handle(NdopsBuffer owner) {
      super(null);
      buffer = owner;
    }

    NdopsBuffer buffer() {
      return buffer;
    }
  }

  /** In a workspace, unless that is null. */
  NdopsBuffer(DataType dataType, long count, boolean zeroed, MemoryWorkspace workspace) {
    if (count < 0) {
      throw new IllegalArgumentException("a buffer cannot have " + count + " elements");
    }
    setType(dataType);
    allocate(count, zeroed, workspace);
  }

  /** Over the whole of a block that is already filled. */
  NdopsBuffer(DataType dataType, long count, Block filled) {
    setType(dataType);
    block = filled;
    length = count;
    underlyingLength = count;
    point(filled.address, count * elementSize);
  }

  /** A view. As in the stock backend, its offset counts from the start of the root. */
  NdopsBuffer(NdopsBuffer parent, long first, long count) {
    parent.requireOpen();
    if (first < 0 || count < 0) {
      throw new IllegalArgumentException(
          "a view cannot have " + count + " elements at offset " + first);
    }
    setType(parent.type);
    root = parent.root;
    root.hasHadViews = true;
    wrappedDataBuffer = root;
    originalBuffer = root;
    offset = first;
    originalOffset = first;
    length = Math.max(count, 1);
    underlyingLength = root.length;

    long skipped = Math.min(first, root.length) * elementSize;
    block = root.block;
    point(root.start + skipped, root.reach - skipped);
  }

  static IllegalStateException closed() {
    return new IllegalStateException("You can't use DataBuffer once it was released");
  }

  private void setType(DataType dataType) {
    type = dataType;
    elementSize = (byte) dataType.width();
    allocationMode = AllocationMode.MIXED_DATA_TYPES;
  }

  private void allocate(long count, boolean zeroed, MemoryWorkspace workspace) {
    long bytes = Math.multiplyExact(count, elementSize);
    long address;
    if (workspace != null) {
      address = workspace.alloc(Math.max(bytes, 1), type, zeroed).address();
      workspaceGenerationId = workspace.getGenerationId();
      block = null;
    } else if (bytes <= Slab.LARGEST_PIECE) {
      Slab slab = Slab.current();
      address = slab.cut((int) bytes);
      block = slab.block();
    } else {
      block = Block.allocate(bytes);
      address = block.address;
      if (zeroed || bytes <= ALWAYS_ZEROED_BYTES) {
        Pointer.memset(Addresses.pointerTo(address, bytes), 0, bytes);
      }
    }

    attached = workspace != null;
    parentWorkspace = workspace;
    root = this;
    wrappedDataBuffer = null;
    originalBuffer = null;
    offset = 0;
    originalOffset = 0;
    length = count;
    underlyingLength = count;
    point(address, bytes);
  }

  private void point(long address, long bytes) {
    start = address;
    reach = bytes;
    pointer = Elements.pointer(type, address, Math.min(length, bytes / elementSize));

    // ND4J gives a strided view the length of its elements, and then reads past that by strides.
    boolean reachesFurther = bytes > length * elementSize;
    indexer =
        Elements.indexer(
            type, reachesFurther ? Elements.pointer(type, address, bytes / elementSize) : pointer);
  }

  private void requireOpen() {
    if (root.released) {
      throw closed();
    }
  }

  long lendHandle(CallScratch scratch, int slot) {
    requireOpen();
    return scratch.handle(slot, start, reach);
  }

  /** SameDiff reuses an array only if this is 1. */
  int useCount() {
    return root.hasHadViews ? 2 : 1;
  }

  @Override
  public OpaqueDataBuffer getOpaqueDataBuffer() {
    return new Handle(this);
  }

  @Override
  public Pointer addressPointer() {
    requireOpen();
    return Elements.pointer(type, start, 0);
  }

  @Override
  public Indexer indexer() {
    requireOpen();
    return indexer;
  }

  @Override
  public void actualizePointerAndIndexer() {
    // No op moves this memory.
  }

  @Override
  protected void initTypeAndSize() {
    // The constructors are told the type.
  }

  /** Reading from a stream calls this for new memory, after it has set the length. */
  @Override
  public void pointerIndexerByCurrentType(DataType dataType) {
    setType(dataType);
    allocate(length, true, null);
  }

  @Override
  public DataBuffer reallocate(long count) {
    Pointer old = addressPointer();
    Block oldBlock = block;
    long kept = Math.min(Math.min(count, length) * elementSize, reach);
    allocate(count, true, parentWorkspace);
    Pointer.memcpy(pointer, old, kept);
    Reference.reachabilityFence(oldBlock);
    return this;
  }

  @Override
  protected void release() {
    released = true;
    if (root == this && block != null && reach > Slab.LARGEST_PIECE) {
      block.release();
    }
    block = null;
  }

  @Override
  protected DataBuffer create(long count) {
    return new NdopsBuffer(type, count, true, null);
  }

  @Override
  public DataBuffer create(double[] values) {
    DataBuffer buffer = create(values.length);
    buffer.setData(values);
    return buffer;
  }

  @Override
  public DataBuffer create(float[] values) {
    DataBuffer buffer = create(values.length);
    buffer.setData(values);
    return buffer;
  }

  @Override
  public DataBuffer create(int[] values) {
    DataBuffer buffer = create(values.length);
    buffer.setData(values);
    return buffer;
  }

  @Override
  public void write(DataOutputStream output) throws IOException {
    requireOpen();
    if (!BigEndian.suits(type) || length * elementSize > reach) {
      super.write(output);
      return;
    }
    output.writeUTF(allocationMode.name());
    output.writeLong(length);
    output.writeUTF(type.name());
    BigEndian.write(start, length, elementSize, output);
    Reference.reachabilityFence(this);
  }

  @Override
  protected void readContent(DataInputStream input, DataType stored, DataType wanted) {
    requireOpen();
    if (stored != type
        || wanted != type
        || !BigEndian.suits(type)
        || length * elementSize > reach) {
      super.readContent(input, stored, wanted);
      return;
    }
    try {
      BigEndian.read(input, start, length, elementSize);
    } catch (IOException cause) {
      throw new UncheckedIOException("the stream ended or failed inside an array", cause);
    }
    Reference.reachabilityFence(this);
  }

  /** Java serialisation names a stock class, so that any backend can read the stream. */
  private Object writeReplace() {
    DataBuffer stock = new DefaultDataBufferFactory().create(type, length, false);
    Pointer.memcpy(stock.addressPointer(), addressPointer(), Math.min(length * elementSize, reach));
    Reference.reachabilityFence(this);
    return stock;
  }

  // ND4J checks only the buffer itself for having been closed, and would let a view of it through.

  @Override
  public double getDouble(long index) {
    requireOpen();
    return super.getDouble(index);
  }

  @Override
  public float getFloat(long index) {
    requireOpen();
    return super.getFloat(index);
  }

  @Override
  public long getLong(long index) {
    requireOpen();
    return super.getLong(index);
  }

  @Override
  public int getInt(long index) {
    requireOpen();
    return super.getInt(index);
  }

  @Override
  protected short getShort(long index) {
    requireOpen();
    return super.getShort(index);
  }

  @Override
  protected double getDoubleUnsynced(long index) {
    return getDouble(index);
  }

  @Override
  protected float getFloatUnsynced(long index) {
    return getFloat(index);
  }

  @Override
  protected long getLongUnsynced(long index) {
    return getLong(index);
  }

  @Override
  protected int getIntUnsynced(long index) {
    return getInt(index);
  }

  @Override
  public void put(long index, double value) {
    requireOpen();
    super.put(index, value);
  }

  @Override
  public void put(long index, float value) {
    requireOpen();
    super.put(index, value);
  }

  @Override
  public void put(long index, long value) {
    requireOpen();
    super.put(index, value);
  }

  @Override
  public void put(long index, int value) {
    requireOpen();
    super.put(index, value);
  }

  @Override
  public void put(long index, boolean value) {
    requireOpen();
    super.put(index, value);
  }
}
