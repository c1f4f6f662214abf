package org.ndops.nd4j;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.nd4j.common.primitives.Pair;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.impl.reduce.custom.BatchMmul;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.guava.primitives.Booleans;
import org.nd4j.shade.guava.primitives.Doubles;
import org.nd4j.shade.guava.primitives.Longs;

/** One call of a declarable op, made through the thread's native context. */
final class DeclarableCall {
  private static final DataType[] NO_TYPES = {};

  private final long hash;
  private final List<INDArray> inputs;
  private final double[] floats;
  private final long[] integers;
  private final boolean[] booleans;
  private final DataType[] types;

  /** How a call runs. Its outputs' shapes need no check if they came from {@link #shapes}. */
  static final class Mode {
    final boolean isInPlace;
    final boolean vouchesForShapes;
    final boolean allowsHelpers;
    final int phase;

    Mode(boolean isInPlace, boolean vouchesForShapes, boolean allowsHelpers, int phase) {
      this.isInPlace = isInPlace;
      this.vouchesForShapes = vouchesForShapes;
      this.allowsHelpers = allowsHelpers;
      this.phase = phase;
    }
  }

  private DeclarableCall(
      long hash,
      List<INDArray> inputs,
      double[] floats,
      long[] integers,
      boolean[] booleans,
      DataType[] types) {
    this.hash = hash;
    this.inputs = inputs;
    this.floats = floats;
    this.integers = integers;
    this.booleans = booleans;
    this.types = types;
  }

  static DeclarableCall of(CustomOp op) {
    return op instanceof BatchMmul && op.numInputArguments() > 0
        ? ofProducts(op, op.inputArguments())
        : new DeclarableCall(
            op.opHash(), op.inputArguments(), op.tArgs(), op.iArgs(), op.bArgs(), op.dArgs());
  }

  static DeclarableCall of(CustomOp op, OpContext context) {
    if (op instanceof BatchMmul && context.numInputArguments() > 0) {
      return ofProducts(op, context.getInputArrays());
    }
    return new DeclarableCall(
        op.opHash(),
        context.getInputArrays(),
        LostArguments.floatsOf(op, Doubles.toArray(context.getTArguments())),
        LostArguments.integersOf(op, Longs.toArray(context.getIArguments())),
        Booleans.toArray(context.getBArguments()),
        context.getDArguments().toArray(NO_TYPES));
  }

  private static DeclarableCall ofProducts(CustomOp op, List<INDArray> inputs) {
    ProductBatch batch = new ProductBatch(inputs, op.iArgs());
    return new DeclarableCall(
        op.opHash(), batch.inputs(), op.tArgs(), batch.integers(), op.bArgs(), op.dArgs());
  }

  boolean hasInputs() {
    return !inputs.isEmpty();
  }

  List<LongShapeDescriptor> shapes() {
    long[] elements = new long[inputs.size()];
    long[] infos = new long[inputs.size()];
    for (int k = 0; k < elements.length; k++) {
      elements[k] = Addresses.ofElements(inputs.get(k));
      infos[k] = Addresses.ofShape(inputs.get(k));
    }

    CallScratch.Lists lists = CallScratch.current().lists(2 * elements.length + argumentCount());
    long list =
        Abi.calculateOutputShapes2(
            0,
            hash,
            lists.add(elements),
            lists.add(infos),
            elements.length,
            lists.add(floats),
            floats.length,
            lists.add(integers),
            integers.length,
            lists.add(booleans),
            booleans.length,
            lists.add(types),
            types.length);
    Reference.reachabilityFence(inputs);

    try {
      long count = Abi.getShapeListSize(list);
      List<LongShapeDescriptor> shapes = new ArrayList<>((int) count);
      for (int k = 0; k < count; k++) {
        shapes.add(Shapes.at(Abi.getShape(list, k)));
      }
      return shapes;
    } finally {
      Abi.deleteShapeList(list);
    }
  }

  /** Runs with the thread's generator. */
  void run(List<INDArray> outputs, Mode mode) {
    Random random = Nd4j.getRandom();
    long root = random.rootState();
    long node = random.nodeState();
    long nextNode = run(outputs, mode, root, node);
    if (nextNode != node) {
      random.setStates(root, nextNode);
    }
  }

  /** Runs with a generator in the given states, and gives those that it is left in. */
  Pair<Long, Long> run(List<INDArray> outputs, Mode mode, Pair<Long, Long> states) {
    return Pair.of(states.getFirst(), run(outputs, mode, states.getFirst(), states.getSecond()));
  }

  private long run(List<INDArray> outputs, Mode mode, long root, long node) {
    CallScratch scratch = CallScratch.current();
    long context = scratch.context;
    try {
      setArrays(scratch, outputs);
      setArguments(scratch);
      Abi.markGraphContextInplace(context, mode.isInPlace);
      Abi.ctxShapeFunctionOverride(context, mode.vouchesForShapes);
      Abi.ctxAllowHelpers(context, mode.allowsHelpers);
      Abi.ctxSetExecutionMode(context, mode.phase);
      Abi.setRandomGeneratorStates(scratch.generator, root, node);
      Abi.execCustomOp2(0, hash, context);
    } finally {
      Abi.ctxPurge(context);
    }
    Reference.reachabilityFence(inputs);

    // An op that writes strings moves them to larger memory.
    for (INDArray output : mode.isInPlace && outputs.isEmpty() ? inputs : outputs) {
      if (output.data() instanceof Utf8Buffer) {
        ((Utf8Buffer) output.data()).actualizePointerAndIndexer();
      }
    }
    Reference.reachabilityFence(outputs);
    return Abi.getRandomGeneratorNodeState(scratch.generator);
  }

  private void setArrays(CallScratch scratch, List<INDArray> outputs) {
    for (int k = 0; k < inputs.size(); k++) {
      INDArray array = inputs.get(k);
      long handle = Addresses.ofHandle(array, scratch, k);
      Abi.setGraphContextInputBuffer(scratch.context, k, handle, Addresses.ofShape(array), 0);
    }
    for (int k = 0; k < outputs.size(); k++) {
      INDArray array = outputs.get(k);
      long handle = Addresses.ofHandle(array, scratch, inputs.size() + k);
      Abi.setGraphContextOutputBuffer(scratch.context, k, handle, Addresses.ofShape(array), 0);
    }
  }

  private void setArguments(CallScratch scratch) {
    CallScratch.Lists lists = scratch.lists(argumentCount());
    Abi.setGraphContextTArguments(scratch.context, lists.add(floats), floats.length);
    Abi.setGraphContextIArguments(scratch.context, lists.add(integers), integers.length);
    Abi.setGraphContextBArguments(scratch.context, lists.add(booleans), booleans.length);
    Abi.setGraphContextDArguments(scratch.context, lists.add(types), types.length);
  }

  private int argumentCount() {
    return floats.length + integers.length + booleans.length + types.length;
  }
}
