package org.ndops.nd4j;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.impl.reduce.TensorMmul;
import org.nd4j.linalg.api.ops.impl.reduce.TensorMmulBp;
import org.nd4j.linalg.api.ops.impl.reduce.bp.CumProdBp;
import org.nd4j.linalg.api.ops.impl.reduce.bp.CumSumBp;
import org.nd4j.linalg.api.ops.impl.scalar.Relu6;
import org.nd4j.linalg.api.ops.impl.transforms.custom.CumProd;
import org.nd4j.linalg.api.ops.impl.transforms.custom.CumSum;
import org.nd4j.linalg.api.ops.impl.transforms.gradient.Relu6Derivative;

/**
 * SameDiff drops or garbles some ops' arguments on the way to their gradients. The forward op is in
 * the same graph, and still has them.
 */
final class LostArguments {
  private static final Map<Class<?>, Class<?>> FORWARD_CLASSES =
      Map.of(
          CumSumBp.class, CumSum.class,
          CumProdBp.class, CumProd.class,
          TensorMmulBp.class, TensorMmul.class,
          Relu6Derivative.class, Relu6.class);

  private LostArguments() {}

  static long[] integersOf(CustomOp op, long[] sent) {
    DifferentialFunction forward = forwardOf(op);
    return forward instanceof CustomOp ? ((CustomOp) forward).iArgs() : sent;
  }

  static double[] floatsOf(CustomOp op, double[] sent) {
    DifferentialFunction forward = forwardOf(op);
    return forward instanceof ScalarOp
        ? new double[] {((ScalarOp) forward).scalar().getDouble(0)}
        : sent;
  }

  /** Null unless the op is one of those gradients, in a graph that shows what it belongs to. */
  private static DifferentialFunction forwardOf(CustomOp op) {
    Class<?> forwardClass = FORWARD_CLASSES.get(op.getClass());
    SameDiff graph = forwardClass == null ? null : ((DynamicCustomOp) op).getSameDiff();
    if (graph == null) {
      return null;
    }

    List<String> arrays = List.of(((DynamicCustomOp) op).argNames());
    List<DifferentialFunction> forwards = new ArrayList<>();
    List<String> backwards = new ArrayList<>();
    List<String> users = graph.getVariables().get(arrays.get(0)).getInputsForOp();
    for (String name : new LinkedHashSet<>(users)) {
      DifferentialFunction user = graph.getOpById(name);
      if (user.getClass() == forwardClass && arraysOfGradient(user).equals(arrays)) {
        forwards.add(user);
      } else if (user.getClass() == op.getClass() && List.of(user.argNames()).equals(arrays)) {
        backwards.add(name);
      }
    }

    // Ops that are losses share one gradient. The results are added, so any pairing will do.
    int position = backwards.indexOf(((DynamicCustomOp) op).getOwnName());
    return forwards.size() == backwards.size() ? forwards.get(position) : null;
  }

  /** The names of the op's inputs, and then that of its output's gradient. */
  private static List<String> arraysOfGradient(DifferentialFunction op) {
    SDVariable gradient =
        op.getSameDiff().getVariables().get(op.outputVariablesNames()[0]).getGradient();
    List<String> names = new ArrayList<>(List.of(op.argNames()));
    names.add(gradient == null ? null : gradient.name());
    return names;
  }
}
