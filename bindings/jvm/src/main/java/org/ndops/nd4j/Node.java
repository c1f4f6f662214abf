package org.ndops.nd4j;

import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;

/** One call of an op in a {@link Graph}. Its arguments go by position, as in a DynamicCustomOp. */
public final class Node {
  private final String name;
  private final String op;
  private final List<String> inputs;
  private long[] floatBits = {};
  private long[] ints = {};
  private byte[] bools = {};
  private int[] dataTypes = {};

  /** An input names a fed array, a weight, a node's first output ("node") or another ("node:1"). */
  public Node(String name, String op, String... inputs) {
    this.name = name;
    this.op = op;
    this.inputs = List.of(inputs);
  }

  public String name() {
    return name;
  }

  public Node floats(double... values) {
    floatBits = Arrays.stream(values).mapToLong(Double::doubleToRawLongBits).toArray();
    return this;
  }

  public Node ints(long... values) {
    ints = values.clone();
    return this;
  }

  public Node bools(boolean... values) {
    bools = new byte[values.length];
    for (int k = 0; k < values.length; k++) {
      bools[k] = (byte) (values[k] ? 1 : 0);
    }
    return this;
  }

  public Node dataTypes(DataType... values) {
    dataTypes = Arrays.stream(values).mapToInt(DataType::toInt).toArray();
    return this;
  }

  /** The address of an ndops_node, each of whose fields is a word. */
  long copyTo(NativeLists lists) {
    return lists.words(
        lists.text(name),
        lists.text(op),
        lists.texts(inputs.toArray(String[]::new)),
        inputs.size(),
        lists.words(floatBits),
        floatBits.length,
        lists.words(ints),
        ints.length,
        lists.bytes(bools),
        bools.length,
        lists.ints(dataTypes),
        dataTypes.length);
  }
}
