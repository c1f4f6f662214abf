package org.ndops.nd4j;

import org.bytedeco.javacpp.indexer.DoubleIndexer;
import org.bytedeco.javacpp.indexer.FloatIndexer;
import org.bytedeco.javacpp.indexer.IntIndexer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.cpu.nativecpu.buffer.DefaultDataBufferFactory;

/**
 * Makes an {@link NdopsBuffer} in the common cases. Strings, wrapped memory and the rarer
 * conversions get stock buffers, which work beside them.
 */
public final class NdopsBufferFactory extends DefaultDataBufferFactory {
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
