package org.ndops.nd4j;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/** Differentiates a node of a SameDiff graph by the library's plan for its op. */
final class Gradients {
  private Gradients() {}

  /** One gradient for each input: zeros for those that the op does not differentiate. */
  static List<SDVariable> of(DynamicCustomOp op, List<SDVariable> outputGradients) {
    SDVariable[] inputs = op.args();
    long[] plan = plan(op.opHash(), inputs.length, outputGradients.size());
    int inputsEnd = 2 + 2 * (int) plan[1];

    // A loss's gradient is a scalar, and the gradient op may have nothing else to take a shape
    // from.
    SDVariable[] outputs = op.outputVariables();
    SDVariable[] whole = new SDVariable[outputs.length];
    Arrays.setAll(whole, k -> op.getSameDiff().zerosLike(outputs[k]).add(outputGradients.get(k)));

    // In the order of the kinds of GradientPlan::Source.
    SDVariable[][] sources = {inputs, outputs, whole};
    List<SDVariable> backwardInputs = new ArrayList<>();
    for (int k = 2; k < inputsEnd; k += 2) {
      backwardInputs.add(sources[(int) plan[k]][(int) plan[k + 1]]);
    }

    long[] differentiated = Arrays.copyOfRange(plan, inputsEnd, plan.length);
    List<DataType> types = new ArrayList<>();
    for (long input : differentiated) {
      types.add(inputs[Math.max((int) input, 0)].dataType());
    }
    SDVariable[] results = PluginOp.callLike(op, Registry.nameOf(plan[0]), backwardInputs, types);

    SDVariable[] gradients = new SDVariable[inputs.length];
    for (int k = 0; k < results.length; k++) {
      if (differentiated[k] >= 0) {
        gradients[(int) differentiated[k]] = results[k];
      }
    }
    Arrays.setAll(
        gradients,
        k -> gradients[k] != null ? gradients[k] : op.getSameDiff().zerosLike(inputs[k]));
    return List.of(gradients);
  }

  /** The words that getGradientPlan describes. */
  private static long[] plan(long hash, int inputs, int outputs) {
    int count = Extensions.getGradientPlan(hash, inputs, outputs, 0, 0);
    long words = CallScratch.current().lists(count).reserve(count);
    Extensions.getGradientPlan(hash, inputs, outputs, words, count);
    return Addresses.wordsAt(words, count);
  }
}
