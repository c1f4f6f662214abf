package org.ndops.nd4j;

import java.util.Arrays;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.layers.convolution.Conv1DDerivative;
import org.nd4j.linalg.api.ops.impl.transforms.BaseDynamicTransformOp;
import org.nd4j.linalg.exception.ND4JIllegalStateException;

/** The calls that some of Deeplearning4j's layers get wrong. */
final class LayerCalls {
  private static final int DATA_FORMAT_ARGUMENT = 5;
  private static final long CHANNELS_FIRST = 0;

  private LayerCalls() {}

  /** Mends the op's arrays, or throws where it would give a wrong answer. */
  static void correct(CustomOp op) {
    if (op.numOutputArguments() == 0 || op.numInputArguments() < 2) {
      return;
    }
    if (op instanceof BaseDynamicTransformOp) {
      dropLeadingAxes((DynamicCustomOp) op);
    } else if (op instanceof Conv1DDerivative && op.numOutputArguments() > 1) {
      moveChannelsFirst((DynamicCustomOp) op);
    } else if (op.opName().equals("batchnorm_bp")) {
      requireMeansOfChannels(op.getInputArgument(0), op.getInputArgument(1));
    }
  }

  /** With one example, batch normalisation subtracts a [1, n] from an [n] into an [n]. */
  private static void dropLeadingAxes(DynamicCustomOp op) {
    int rank = op.getOutputArgument(0).rank();
    for (int k = 0; k < 2; k++) {
      INDArray input = op.getInputArgument(k);
      int extra = input.rank() - rank;
      if (extra > 0
          && !input.isEmpty()
          && Arrays.stream(input.shape(), 0, extra).allMatch(size -> size == 1)) {
        op.setInputArgument(
            k, input.reshape(Arrays.copyOfRange(input.shape(), extra, extra + rank)));
      }
    }
  }

  /**
   * An NWC convolution permutes its input to NCW and the result back, but leaves the gradients NWC.
   * It also lays out the weights' gradient in column-major order, which gives it away.
   */
  private static void moveChannelsFirst(DynamicCustomOp op) {
    INDArray x = op.getInputArgument(0);
    INDArray weights = op.getInputArgument(1);
    INDArray xGradient = op.getOutputArgument(0);
    INDArray weightsGradient = op.getOutputArgument(1);
    boolean isChannelsLast =
        op.getIArgument(DATA_FORMAT_ARGUMENT) == CHANNELS_FIRST
            && weights.ordering() == 'c'
            && weightsGradient.ordering() == 'f'
            && weightsGradient.isView()
            && xGradient instanceof NdopsArray
            && xGradient.permute(0, 2, 1).equalShapes(x);
    if (!isChannelsLast) {
      return;
    }

    int last = op.numInputArguments() - 1;
    op.setInputArgument(last, op.getInputArgument(last).permute(0, 2, 1));
    ((NdopsArray) xGradient).become(xGradient.reshape(x.shape()));
    op.setOutputArgument(1, weightsGradient.permute(2, 1, 0).reshape('c', weights.shape()));
  }

  /**
   * Batch normalisation takes a batch of sequences for one image, and the examples for its
   * channels. Its own check sees that only if their numbers differ.
   */
  private static void requireMeansOfChannels(INDArray x, INDArray means) {
    if (x.rank() != 3 || x.size(0) != x.size(1) || means.length() != x.size(1)) {
      return;
    }
    INDArray given = means.ravel();
    if (given.equals(x.mean(1, 2)) && !given.equals(x.mean(0, 2))) {
      throw new ND4JIllegalStateException(
          "batchnorm_bp has the means of the examples, not of the channels:"
              + " BatchNormalization cannot take sequences");
    }
  }
}
