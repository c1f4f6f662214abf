package org.ndops.nd4j;

import java.util.Arrays;
import java.util.function.Function;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseTransformBoolOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastTo;
import org.nd4j.linalg.api.ops.impl.indexaccum.FirstIndex;
import org.nd4j.linalg.api.ops.impl.indexaccum.LastIndex;
import org.nd4j.linalg.api.ops.impl.reduce.longer.MatchCondition;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndReplace;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndSet;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;

/**
 * The arrays of a numbered op. Such an op neither broadcasts nor mixes dtypes, and some of ND4J's
 * methods call one as if it did.
 */
final class Operands {
  private final Op op;
  private final OpContext context;
  private final INDArray x;
  private final INDArray y;

  /** The arrays are the context's, or the op's own if that is null. */
  Operands(Op op, OpContext context) {
    this.op = op;
    this.context = context;
    x = context == null ? op.x() : context.getInputArray(0);
    y = context == null ? op.y() : context.getInputArray(1);
  }

  /** Runs the op by way of {@code exec}, on arrays that suit it. */
  INDArray run(Function<OpContext, INDArray> exec) {
    boolean broadcasts = needBroadcast();
    boolean widens = needDoubles();
    if (!broadcasts && !widens) {
      return exec.apply(context);
    }

    INDArray z = context == null ? op.z() : context.getOutputArray(0);
    long[] dims = broadcasts ? Shape.broadcastOutputShape(x.shape(), y.shape()) : x.shape();
    // Nd4j.math's logic writes into x, if it can.
    if (z == x && op instanceof BaseTransformBoolOp && !Arrays.equals(dims, x.shape())) {
      z = Nd4j.createUninitialized(DataType.BOOL, dims);
    }
    // Other callers give the result the shape of x, and keep hold of it.
    boolean isFresh = z instanceof NdopsArray && z != x && !z.isView() && z.equalShapes(x);
    if (isFresh && !Arrays.equals(dims, z.shape())) {
      ((NdopsArray) z).become(Nd4j.createUninitialized(z.dataType(), dims));
    }

    OpContext suited = new NdopsContext();
    suited.setInputArray(0, suit(x, dims, widens));
    if (y != null) {
      suited.setInputArray(1, suit(y, dims, widens));
    }
    boolean replaces = widens && z != null && isReplacement();
    if (z != null) {
      suited.setOutputArray(0, replaces ? z.castTo(DataType.DOUBLE) : z);
    }

    exec.apply(suited);
    INDArray result = suited.getOutputArray(0);
    return deliver(replaces ? z.assign(result) : result);
  }

  private boolean needBroadcast() {
    return op instanceof TransformOp
        && x != null
        && y != null
        && x.length() != y.length()
        && !x.isEmpty()
        && !y.isEmpty()
        && Shape.areShapesBroadcastable(x.shape(), y.shape());
  }

  /** A condition's number is converted to the dtype of x, which may be unable to hold it. */
  private boolean needDoubles() {
    boolean hasCondition =
        isReplacement()
            || op instanceof MatchConditionTransform
            || op instanceof MatchCondition
            || op instanceof FirstIndex
            || op instanceof LastIndex;
    return hasCondition
        && x != null
        && op.extraArgs() != null
        && !Elements.canHold(x.dataType(), ((Number) op.extraArgs()[0]).doubleValue());
  }

  private boolean isReplacement() {
    return op instanceof CompareAndSet || op instanceof CompareAndReplace;
  }

  private static INDArray suit(INDArray array, long[] dims, boolean widens) {
    INDArray typed = widens ? array.castTo(DataType.DOUBLE) : array;
    return Arrays.equals(typed.shape(), dims)
        ? typed
        : Nd4j.exec(new BroadcastTo(typed, dims, Nd4j.create(typed.dataType(), dims)))[0];
  }

  private INDArray deliver(INDArray result) {
    if (context == null) {
      op.setZ(result);
    } else {
      context.setOutputArray(0, result);
    }
    return result;
  }
}
