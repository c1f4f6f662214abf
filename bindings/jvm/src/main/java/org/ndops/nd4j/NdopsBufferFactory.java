package org.ndops.nd4j;

import java.nio.ByteBuffer;
import java.util.Set;
import org.bytedeco.javacpp.indexer.DoubleIndexer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.bytedeco.javacpp.indexer.IntIndexer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.cpu.nativecpu.buffer.DefaultDataBufferFactory;

/**
 * Makes an {@link NdopsBuffer} in the common cases. Wrapped memory and the rarer conversions get
 * stock buffers, which work beside them.
 */
public final class NdopsBufferFactory extends DefaultDataBufferFactory {
  /** The stock factory makes buffers of these from bytes without reading the bytes. */
  private static final Set<DataType> UNREAD_TYPES =
      Set.of(DataType.BOOL, DataType.BFLOAT16, DataType.UINT16, DataType.UINT32, DataType.UINT64);

  /** For ND4J, which finds this class in backend.properties. */
  public NdopsBufferFactory() {}

  @Override
  public DataBuffer create(DataBuffer parent, long offset, long length) {
    return parent instanceof NdopsBuffer
        ? new NdopsBuffer((NdopsBuffer) parent, offset, length)
        : super.create(parent, offset, length);
  }

  @Override
  public DataBuffer create(DataType type, long length, boolean zeroed) {
    if (type == DataType.UTF8) {
      return new Strings(length, true);
    }
    return Elements.haveFixedWidth(type)
        ? new NdopsBuffer(type, length, zeroed, null)
        : super.create(type, length, zeroed);
  }

  @Override
  public DataBuffer create(DataType type, long length, boolean zeroed, MemoryWorkspace workspace) {
    return Elements.haveFixedWidth(type)
        ? new NdopsBuffer(type, length, zeroed, workspace)
        : super.create(type, length, zeroed, workspace);
  }

  @Override
  public DataBuffer create(ByteBuffer bytes, DataType type, long length, long offset) {
    if (!UNREAD_TYPES.contains(type)) {
      return super.create(bytes, type, length, offset);
    }
    int start = Math.toIntExact(bytes.position() + offset * type.width());
    int end = Math.toIntExact(start + length * type.width());
    ByteBuffer elements = bytes.duplicate().position(start).limit(end);

    DataBuffer buffer = create(type, length, false);
    buffer.asNio().put(elements);
    return buffer;
  }

  @Override
  public DataBuffer createUtf8Buffer(byte[] image, long count) {
    return new Strings(image, count);
  }

  @Override
  public DataBuffer createFloat(long length, boolean zeroed) {
    return create(DataType.FLOAT, length, zeroed);
  }

  @Override
  public DataBuffer createFloat(long length, boolean zeroed, MemoryWorkspace workspace) {
    return create(DataType.FLOAT, length, zeroed, workspace);
  }

  @Override
  public DataBuffer createFloat(float[] values) {
    return createFloat(values, null);
  }

  @Override
  public DataBuffer createFloat(float[] values, MemoryWorkspace workspace) {
    DataBuffer buffer = create(DataType.FLOAT, values.length, false, workspace);
    ((FloatIndexer) buffer.indexer()).put(0, values);
    return buffer;
  }

  @Override
  public DataBuffer createDouble(long length, boolean zeroed) {
    return create(DataType.DOUBLE, length, zeroed);
  }

  @Override
  public DataBuffer createDouble(long length, boolean zeroed, MemoryWorkspace workspace) {
    return create(DataType.DOUBLE, length, zeroed, workspace);
  }

  @Override
  public DataBuffer createDouble(double[] values) {
    return createDouble(values, null);
  }

  @Override
  public DataBuffer createDouble(double[] values, MemoryWorkspace workspace) {
    DataBuffer buffer = create(DataType.DOUBLE, values.length, false, workspace);
    ((DoubleIndexer) buffer.indexer()).put(0, values);
    return buffer;
  }

  @Override
  public DataBuffer createInt(long length, boolean zeroed) {
    return create(DataType.INT32, length, zeroed);
  }

  @Override
  public DataBuffer createInt(long length, boolean zeroed, MemoryWorkspace workspace) {
    return create(DataType.INT32, length, zeroed, workspace);
  }

  @Override
  public DataBuffer createInt(int[] values) {
    return createInt(values, null);
  }

  @Override
  public DataBuffer createInt(int[] values, MemoryWorkspace workspace) {
    DataBuffer buffer = create(DataType.INT32, values.length, false, workspace);
    ((IntIndexer) buffer.indexer()).put(0, values);
    return buffer;
  }

  @Override
  public DataBuffer createLong(long length, boolean zeroed) {
    return create(DataType.INT64, length, zeroed);
  }

  @Override
  public DataBuffer createLong(long length, boolean zeroed, MemoryWorkspace workspace) {
    return create(DataType.INT64, length, zeroed, workspace);
  }

  @Override
  public DataBuffer createLong(long[] values) {
    return createLong(values, null);
  }

  @Override
  public DataBuffer createLong(long[] values, MemoryWorkspace workspace) {
    DataBuffer buffer = create(DataType.INT64, values.length, false, workspace);
    ((LongIndexer) buffer.indexer()).put(0, values);
    return buffer;
  }
}
