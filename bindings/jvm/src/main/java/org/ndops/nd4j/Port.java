package org.ndops.nd4j;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.nd4j.linalg.api.buffer.DataType;

/** What a {@link Model}'s file says of an input or output. */
public final class Port {
  private final String name;
  private final DataType dataType;
  private final long[] shape;
  private final List<String> axisNames = new ArrayList<>();
  private final boolean isSequence;
  private final boolean isOptional;

  /** From the fields of an ndops_port. */
  Port(long[] fields) {
    name = Addresses.textAt(fields[0]);
    dataType = fields[1] == 0 ? null : ModelCalls.dataTypeOf(fields[1]);

    int rank = (int) fields[2];
    shape = rank < 0 ? null : Addresses.wordsAt(fields[3], rank);
    for (long text : Addresses.wordsAt(fields[4], Math.max(rank, 0))) {
      axisNames.add(Addresses.textAt(text));
    }
    isSequence = fields[5] != 0;
    isOptional = fields[6] != 0;
  }

  public String name() {
    return name;
  }

  public Optional<DataType> dataType() {
    return Optional.ofNullable(dataType);
  }

  /** It has -1 for an axis that varies. */
  public Optional<long[]> shape() {
    return Optional.ofNullable(shape).map(long[]::clone);
  }

  /** It has "" for an axis without a name. */
  public List<String> axisNames() {
    return List.copyOf(axisNames);
  }

  public boolean isSequence() {
    return isSequence;
  }

  public boolean isOptional() {
    return isOptional;
  }

  /** Such as "ids: LONG [batch, 128]". */
  @Override
  public String toString() {
    List<String> axes = new ArrayList<>();
    for (int axis = 0; axis < axisNames.size(); axis++) {
      String varying = axisNames.get(axis).isEmpty() ? "?" : axisNames.get(axis);
      axes.add(shape[axis] < 0 ? varying : Long.toString(shape[axis]));
    }
    return name
        + ": "
        + (isOptional ? "optional " : "")
        + (isSequence ? "sequence of " : "")
        + (dataType == null ? "any dtype" : dataType)
        + (shape == null ? " of any shape" : " " + axes);
  }
}
