package org.ndops.nd4j;

import java.util.ArrayList;
import java.util.List;
import org.nd4j.autodiff.functions.DifferentialFunction;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.reduce.bp.CumProdBp;
import org.nd4j.linalg.api.ops.impl.reduce.bp.CumSumBp;

/** SameDiff garbles a scan's flags and axes on the way to its gradient. The scan still has them. */
final class ScanGradients {
  private ScanGradients() {}

  /** The integer arguments that an op should have been sent. */
  static long[] integersOf(CustomOp op, long[] sent) {
    if (!(op instanceof CumSumBp || op instanceof CumProdBp)) {
      return sent;
    }
    DynamicCustomOp backward = (DynamicCustomOp) op;
    SameDiff graph = backward.getSameDiff();
    if (graph == null) {
      return sent;
    }

    SDVariable gradient = backward.args()[backward.args().length - 1];
    List<DifferentialFunction> scans = new ArrayList<>();
    List<String> backwards = new ArrayList<>();
    for (String name : graph.getVariables().get(backward.arg(0).name()).getInputsForOp()) {
      DifferentialFunction user = graph.getOpById(name);
      if (op.opName().equals(user.opName() + "_bp") && gradientOf(user) == gradient) {
        scans.add(user);
      } else if (op.opName().equals(user.opName()) && List.of(user.args()).contains(gradient)) {
        backwards.add(name);
      }
    }

    // Scans that are losses share one gradient. The results are added, so any pairing will do.
    return scans.size() == backwards.size()
        ? ((CustomOp) scans.get(backwards.indexOf(backward.getOwnName()))).iArgs()
        : sent;
  }

  private static SDVariable gradientOf(DifferentialFunction op) {
    return op.getSameDiff().getVariables().get(op.outputVariablesNames()[0]).getGradient();
  }
}
