package org.ndops.nd4j;

import java.lang.ref.Reference;
import java.util.List;
import java.util.Map;
import org.bytedeco.javacpp.DoublePointer;
import org.bytedeco.javacpp.LongPointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.INDArrayStatistics;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.Eps;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.api.shape.TadPack;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.cpu.nativecpu.ops.NativeOpExecutioner;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

/** Runs ND4J's ops in the library, with as little work in Java as it can. */
public final class NdopsExecutioner extends NativeOpExecutioner {
  private static final INDArray[] NO_ARRAYS = {};

  /** ND4J's Eps calls itself an op of one array, and would run as isFinite. */
  private static final class PairwiseEps extends Eps {
    PairwiseEps(Op eps) {
      x = eps.x();
      y = eps.y();
      z = eps.z();
    }

    @Override
    public Type getOpType() {
      return Type.PAIRWISE_BOOL;
    }
  }

  /** For ND4J, which finds this class in backend.properties. */
  public NdopsExecutioner() {}

  @Override
  public Map<String, CustomOpDescriptor> getCustomOperations() {
    return Registry.ops();
  }

  @Override
  public OpContext buildContext() {
    return new NdopsContext();
  }

  @Override
  public INDArray exec(Op op, OpContext context) {
    BatchClients.awaitSubscriptions();
    if (!(op instanceof TransformOp)) {
      return super.exec(op, context);
    }
    return new Operands(op, context)
        .run(suited -> super.exec(op instanceof Eps ? new PairwiseEps(op) : op, suited));
  }

  @Override
  public INDArray exec(ReduceOp op, OpContext context) {
    return new Operands(op, context).run(suited -> super.exec(op, suited));
  }

  @Override
  public INDArray exec(IndexAccumulation op, OpContext context) {
    return new Operands(op, context).run(suited -> super.exec(op, suited));
  }

  @Override
  public INDArray[] exec(CustomOp op) {
    BatchClients.awaitSubscriptions();
    // Several constructors without a result list a null for it.
    if (op.numOutputArguments() == 1 && op.getOutputArgument(0) == null) {
      op.removeOutputArgument(null);
    }
    LayerCalls.correct(op);

    DeclarableCall call = DeclarableCall.of(op);
    boolean allocates = op.numOutputArguments() == 0 && !op.isInplaceCall();
    if (allocates) {
      for (LongShapeDescriptor shape : call.shapes()) {
        op.addOutputArgument(Nd4j.create(shape, false));
      }
    }

    long start = profilingConfigurableHookIn(op, null);
    List<INDArray> outputs = op.outputArguments();
    call.run(outputs, new DeclarableCall.Mode(op.isInplaceCall(), allocates, true, 0));
    profilingConfigurableHookOut(op, null, start);
    return outputs.toArray(NO_ARRAYS);
  }

  @Override
  public INDArray[] exec(CustomOp op, OpContext context) {
    BatchClients.awaitSubscriptions();
    long start = profilingConfigurableHookIn(op, context);
    List<INDArray> outputs = context.getOutputArrays();
    if (context instanceof NdopsContext) {
      NdopsContext own = (NdopsContext) context;
      DeclarableCall call = DeclarableCall.of(op, own);
      int phase = own.getExecutionMode().ordinal();
      var mode =
          new DeclarableCall.Mode(own.isInPlace, own.vouchesForShapes, own.allowsHelpers, phase);
      if (own.generatorStates == null) {
        call.run(outputs, mode);
      } else {
        own.generatorStates = call.run(outputs, mode, own.generatorStates);
      }
    } else {
      Abi.execCustomOp2(0, op.opHash(), context.contextPointer().address());
      Reference.reachabilityFence(context);
    }
    profilingConfigurableHookOut(op, context, start);
    return outputs.toArray(NO_ARRAYS);
  }

  @Override
  public List<LongShapeDescriptor> calculateOutputShape(CustomOp op, OpContext context) {
    DeclarableCall call = context == null ? DeclarableCall.of(op) : DeclarableCall.of(op, context);
    // SameDiff asks before it has the inputs, and takes no shapes for "not yet known".
    boolean lacksInputs = !call.hasInputs() && op.getDescriptor().getNumInputs() >= 1;
    return lacksInputs ? List.of() : call.shapes();
  }

  @Override
  public DataBuffer createShapeInfo(
      long[] dims, long[] strides, long ews, char order, DataType type, boolean isEmpty) {
    return ShapeBuffer.of(dims, strides, order, type, isEmpty).getFirst();
  }

  @Override
  public DataBuffer createShapeInfo(
      long[] dims, long[] strides, long ews, char order, DataType type, long extras) {
    return createShapeInfo(dims, strides, ews, order, type, (extras & ShapeBuffer.EMPTY_FLAG) != 0);
  }

  @Override
  public TadPack tadShapeInfoAndOffsets(INDArray array, int[] axes) {
    return Tads.of(array, axes);
  }

  @Override
  public int useCount(DataBuffer buffer) {
    return buffer instanceof NdopsBuffer
        ? ((NdopsBuffer) buffer).useCount()
        : super.useCount(buffer);
  }

  @Override
  public String getString(DataBuffer buffer, long index) {
    if (buffer instanceof Utf8Buffer) {
      return ((Utf8Buffer) buffer).getString(index);
    }
    throw new ND4JIllegalStateException("a buffer of " + buffer.dataType() + " holds no strings");
  }

  /** The C function of this name cannot check the indices, and the op can. */
  @Override
  @SuppressWarnings("deprecation")
  public void scatterUpdate(
      ScatterUpdate.UpdateOp how, INDArray array, INDArray indices, INDArray updates, int[] axes) {
    DynamicCustomOp op =
        new DynamicCustomOp("scatter_update", new INDArray[] {array, updates}, NO_ARRAYS);
    op.addOutputArgument(array);
    op.addIArgument(how.ordinal(), axes.length);
    op.addIArgument(axes);
    op.addIArgument(indices.length());
    op.addIArgument(indices.ravel().toLongVector());
    exec(op);
  }

  @Override
  public INDArrayStatistics inspectArray(INDArray array) {
    try (DoublePointer measures = new DoublePointer(9)) {
      long elements = Addresses.ofElements(array);
      Abi.inspectArray(0, elements, Addresses.ofShape(array), 0, 0, measures.address());
      Reference.reachabilityFence(array);

      LongPointer counts = new LongPointer(measures);
      return INDArrayStatistics.builder()
          .minValue(measures.get(0))
          .maxValue(measures.get(1))
          .meanValue(measures.get(2))
          .stdDevValue(measures.get(3))
          .countZero(counts.get(4))
          .countPositive(counts.get(5))
          .countNegative(counts.get(6))
          .countInf(counts.get(7))
          .countNaN(counts.get(8))
          .build();
    }
  }
}
