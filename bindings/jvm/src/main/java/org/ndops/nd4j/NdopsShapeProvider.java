package org.ndops.nd4j;

import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.BaseShapeInfoProvider;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;

/** Gives every new array its shape from the cache in {@link ShapeBuffer}. */
public final class NdopsShapeProvider extends BaseShapeInfoProvider {
  /** For ND4J, which finds this class in backend.properties. */
  public NdopsShapeProvider() {}

  @Override
  public Pair<DataBuffer, long[]> createShapeInformation(
      long[] dims, long[] strides, long ews, char order, DataType type, boolean isEmpty) {
    return ShapeBuffer.of(dims, strides, order, type, isEmpty);
  }

  @Override
  public Pair<DataBuffer, long[]> createShapeInformation(
      long[] dims, long[] strides, long ews, char order, long extras) {
    boolean isEmpty = (extras & ShapeBuffer.EMPTY_FLAG) != 0;
    return ShapeBuffer.of(dims, strides, order, ArrayOptionsHelper.dataType(extras), isEmpty);
  }

  @Override
  public void purgeCache() {
    // The cache is bounded, and the library keeps every shape regardless.
  }
}
