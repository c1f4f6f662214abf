package org.ndops.nd4j;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import com.google.flatbuffers.FlatBufferBuilder;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Set;
import org.nd4j.autodiff.samediff.serde.FlatBuffersMapper;
import org.nd4j.graph.ByteOrder;
import org.nd4j.graph.FlatArray;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.JvmShapeInfo;
import org.nd4j.linalg.cpu.nativecpu.NDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.LongBuffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.nd4j.linalg.indexing.SpecifiedIndex;
import org.nd4j.linalg.indexing.conditions.Condition;

/**
 * The stock array, but for the methods that go wrong before any op runs. ND4J tells Kryo about the
 * stock class alone, so the annotation sends this one through Java's serialisation.
 */
@DefaultSerializer(JavaSerializer.class)
@SuppressWarnings({"unchecked", "overrides"}) // For what it inherits.
final class NdopsArray extends NDArray {
  private static final long serialVersionUID = 1;

  /** SameDiff loads these as row-major and little-endian, however it has saved them. */
  private static final Set<DataType> READ_AS_RAW_BYTES =
      Set.of(DataType.UINT8, DataType.UINT16, DataType.BFLOAT16);

  private NdopsArray(INDArray stock) {
    become(stock);
  }

  /** Takes on another array's memory and shape. For a result that its caller has shaped wrongly. */
  void become(INDArray other) {
    data = other.data();
    shapeInformation = other.shapeInfoDataBuffer();
    jvmShapeInfo = new JvmShapeInfo(other.shapeInfoJava());
  }

  /** Takes the place of an array that has just been made. */
  static INDArray adopt(INDArray stock) {
    return stock instanceof NdopsArray ? stock : new NdopsArray(stock);
  }

  /** Java serialisation names the stock class, so that any backend can read the stream. */
  private Object writeReplace() {
    return new NDArray(data, (LongBuffer) shapeInformation, shapeInfoJava());
  }

  @Override
  public int toFlatArray(FlatBufferBuilder builder) {
    if (isEmpty() || !READ_AS_RAW_BYTES.contains(dataType())) {
      return super.toFlatArray(builder);
    }
    INDArray dense = dup('c');
    byte[] bytes = new byte[Math.toIntExact(length() * dataType().width())];
    dense.data().asNio().get(bytes);
    Reference.reachabilityFence(dense);

    int shape = FlatArray.createShapeVector(builder, dense.shapeInfoJava());
    int buffer = FlatArray.createBufferVector(builder, bytes);
    byte type = FlatBuffersMapper.getDataTypeAsByte(dataType());
    return FlatArray.createFlatArray(builder, shape, buffer, type, ByteOrder.LE);
  }

  // ND4J lets some indices run into a neighbour, and counts some negative ones from the rank.

  private long checked(long index, long extent) {
    if (index < -extent || index >= extent) {
      throw new IllegalArgumentException(
          String.format(
              "index %d is outside an extent of %d, in an array of shape %s",
              index, extent, Arrays.toString(shape())));
    }
    return index < 0 ? index + extent : index;
  }

  private long[] checked(long[] indices) {
    if (indices.length == 1 && !isEmpty()) {
      return new long[] {checked(indices[0], length())};
    }
    // Older programs take a vector for a row.
    if (indices.length == 2 && rank() == 1 && indices[0] == 0) {
      return checked(new long[] {indices[1]});
    }
    if (indices.length != rank() || isEmpty()) {
      return indices;
    }
    long[] fromStart = new long[indices.length];
    for (int axis = 0; axis < indices.length; axis++) {
      fromStart[axis] = checked(indices[axis], jvmShapeInfo.getShape()[axis]);
    }
    return fromStart;
  }

  private long checkedLinear(long index) {
    return isEmpty() ? index : checked(index, length());
  }

  private static long[] widened(int[] indices) {
    long[] wide = new long[indices.length];
    Arrays.setAll(wide, k -> indices[k]);
    return wide;
  }

  @Override
  public double getDouble(long index) {
    return super.getDouble(checkedLinear(index));
  }

  @Override
  public double getDouble(long... indices) {
    return super.getDouble(checked(indices));
  }

  @Override
  public double getDouble(int... indices) {
    return getDouble(widened(indices));
  }

  @Override
  public long getLong(long index) {
    return super.getLong(checkedLinear(index));
  }

  @Override
  public long getLong(long... indices) {
    return super.getLong(checked(indices));
  }

  @Override
  public INDArray getScalar(long... indices) {
    return super.getScalar(checked(indices));
  }

  @Override
  public INDArray putScalar(long index, double value) {
    return super.putScalar(checkedLinear(index), value);
  }

  @Override
  public INDArray putScalar(long first, long second, long third, double value) {
    long[] at = checked(new long[] {first, second, third});
    return super.putScalar(at[0], at[1], at[2], value);
  }

  @Override
  public INDArray putScalar(long[] indices, double value) {
    return super.putScalar(checked(indices), value);
  }

  @Override
  public INDArray putScalar(int[] indices, double value) {
    return putScalar(widened(indices), value);
  }

  /** Listed indices select a copy, and ND4J would write into that. */
  @Override
  public INDArray put(INDArrayIndex[] indices, Number value) {
    for (int axis = 0; axis < indices.length; axis++) {
      if (indices[axis] instanceof SpecifiedIndex) {
        for (long index : ((SpecifiedIndex) indices[axis]).getIndexes()) {
          INDArrayIndex[] one = indices.clone();
          one[axis] = NDArrayIndex.point(index);
          put(one, value);
        }
        return this;
      }
    }
    return super.put(indices, value);
  }

  // ND4J converts the number to the array's dtype, so that 2 is not less than 2.5.

  private boolean holds(Number number) {
    return Elements.canHold(dataType(), number.doubleValue());
  }

  @Override
  public INDArray lt(Number other) {
    return holds(other) ? super.lt(other) : castTo(DataType.DOUBLE).lt(other);
  }

  @Override
  public INDArray lte(Number other) {
    return holds(other) ? super.lte(other) : castTo(DataType.DOUBLE).lte(other);
  }

  @Override
  public INDArray gt(Number other) {
    return holds(other) ? super.gt(other) : castTo(DataType.DOUBLE).gt(other);
  }

  @Override
  public INDArray gte(Number other) {
    return holds(other) ? super.gte(other) : castTo(DataType.DOUBLE).gte(other);
  }

  @Override
  public INDArray eq(Number other) {
    return holds(other) ? super.eq(other) : castTo(DataType.DOUBLE).eq(other);
  }

  @Override
  public INDArray neq(Number other) {
    return holds(other) ? super.neq(other) : castTo(DataType.DOUBLE).neq(other);
  }

  @Override
  public INDArray eps(Number other) {
    return holds(other) ? super.eps(other) : castTo(DataType.DOUBLE).eps(other);
  }

  // ND4J takes the comparand for the mask's memory, and throws.

  @Override
  public INDArray putWhere(INDArray comparand, INDArray values, Condition condition) {
    return putWhereWithMask(match(comparand, condition), values);
  }

  @Override
  public INDArray putWhere(Number comparand, INDArray values, Condition condition) {
    INDArray compared = holds(comparand) ? this : castTo(DataType.DOUBLE);
    INDArray comparands = compared.ulike().assign(comparand);
    return putWhereWithMask(compared.match(comparands, condition), values);
  }

  @Override
  public INDArray putWhere(Number comparand, Number value, Condition condition) {
    return putWhere(comparand, Nd4j.scalar(dataType(), value), condition);
  }
}
