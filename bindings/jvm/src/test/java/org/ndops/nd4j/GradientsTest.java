package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.controlflow.compat.StopGradient;
import org.nd4j.linalg.factory.Nd4j;

class GradientsTest {
  private static INDArray start() {
    return Nd4j.createFromArray(new double[][] {{1, 2, 2.5}, {-2, 3, 6}});
  }

  /** Compares SameDiff's gradient of the sum of all the losses with central differences. */
  private static void assertDifferentiates(List<UnaryOperator<SDVariable>> losses) {
    SameDiff graph = SameDiff.create();
    SDVariable x = graph.var("x", start());
    losses.forEach(loss -> loss.apply(x).markAsLoss());
    INDArray found = graph.calculateGradients(Map.of(), "x").get("x").ravel();

    double step = 1e-5;
    for (int k = 0; k < found.length(); k++) {
      double slope = (sumOf(losses, k, step) - sumOf(losses, k, -step)) / (2 * step);
      assertEquals(slope, found.getDouble(k), 1e-5);
    }
  }

  private static void assertDifferentiates(UnaryOperator<SDVariable> loss) {
    assertDifferentiates(List.of(loss));
  }

  private static double sumOf(List<UnaryOperator<SDVariable>> losses, int element, double change) {
    INDArray moved = start();
    moved.putScalar(element, moved.getDouble(element) + change);
    SDVariable x = SameDiff.create().var("x", moved);
    return losses.stream()
        .mapToDouble(loss -> loss.apply(x).eval().sumNumber().doubleValue())
        .sum();
  }

  @Test
  void aLossMayBeAnArray() {
    assertDifferentiates(x -> x.mul(x));
    assertDifferentiates(x -> x.mean(1));
    assertDifferentiates(x -> x.mean(true, 0));
    assertDifferentiates(x -> x.norm2(1));
    assertDifferentiates(x -> x.getSameDiff().concat(0, x, x.mul(x)));
  }

  @ParameterizedTest
  @CsvSource({"false, false, 1", "false, true, 0", "true, false, 0", "true, true, 1"})
  void scansKeepTheirFlagsAndAxes(boolean isExclusive, boolean isReverse, int axis) {
    assertDifferentiates(x -> x.getSameDiff().cumsum(x, isExclusive, isReverse, axis).norm2());
    assertDifferentiates(x -> x.getSameDiff().cumprod(x, isExclusive, isReverse, axis).sum());
  }

  @Test
  void relu6KeepsItsCutoffAndTensorMmulItsAxes() {
    assertDifferentiates(x -> x.getSameDiff().nn.relu6(x.mul(0.9), 1.5).sum());
    int[] rows = {0};
    assertDifferentiates(x -> x.getSameDiff().tensorMmul(x, x.mul(x), rows, rows).norm2());
    assertDifferentiates(x -> x.getSameDiff().tensorMmul(x, x, rows, rows).norm2());
  }

  @Test
  void twoScansOfOneArrayAreToldApart() {
    UnaryOperator<SDVariable> down = x -> x.getSameDiff().cumprod(x, false, false, 0);
    UnaryOperator<SDVariable> left = x -> x.getSameDiff().cumprod(x, false, true, 1);
    assertDifferentiates(x -> down.apply(x).mul(3).add(left.apply(x)).sum());
    assertDifferentiates(List.of(down, left));
  }

  /** What docs/jvm.md offers in place of the ops that SameDiff differentiates wrongly. */
  @Test
  void theWaysRoundAreRight() {
    assertDifferentiates(x -> x.getSameDiff().math.square(x.sub(x.mean(true, 1))).mean(1).sum());
    assertDifferentiates(x -> x.getSameDiff().math.squaredDifference(x, x.mul(x)).mean().mul(10));
    assertDifferentiates(x -> x.getSameDiff().math.log(x.getSameDiff().math.exp(x).sum(1)).norm2());
    assertDifferentiates(
        x -> {
          SameDiff graph = x.getSameDiff();
          SDVariable square = x.mmul(graph.transpose(x));
          SDVariable y = new StopGradient(graph, graph.math.matrixInverse(square)).outputVariable();
          return y.mul(2).sub(y.mmul(square).mmul(y)).sum();
        });
    assertDifferentiates(
        x -> {
          SameDiff graph = x.getSameDiff();
          SDVariable rows = graph.constant(Nd4j.createFromArray(1, 0, 1));
          return graph.oneHot(rows, 2, -1, 1, 0, DataType.DOUBLE).mmul(x).norm2();
        });
  }
}
