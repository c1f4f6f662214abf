package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.ndops.nd4j.ArraysTest.counting;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.random.custom.RandomGamma;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.factory.ops.NDBase;

/** Op classes that send the library something other than what the op describes. */
class ConstructorsTest {
  @Test
  void gammaTakesARate() {
    INDArray count = Nd4j.createFromArray(50_000);
    RandomGamma op = new RandomGamma(count, Nd4j.createFromArray(6f), Nd4j.createFromArray(4f));
    assertEquals(1.5, Nd4j.exec(op)[0].meanNumber().doubleValue(), 0.05);
  }

  @Test
  void aResultThatIsListedAsNullIsAllocated() {
    INDArray x = Nd4j.createFromArray(new float[][] {{-2, 4}});
    assertArrayEquals(
        new float[] {-1, 4}, Nd4j.nn.prelu(x, Nd4j.createFromArray(0.5f), 1).toFloatVector());
  }

  @ParameterizedTest
  @CsvSource({
    "false, false, FLOAT",
    "true, false, DOUBLE",
    "false, true, DOUBLE",
    "true, true, FLOAT"
  })
  void batchMmulTransposesRectangles(
      boolean transposesLeft, boolean transposesRight, DataType type) {
    INDArray left = counting(2, 3).castTo(type);
    INDArray right = counting(3, 4).castTo(type);
    INDArray a = transposesLeft ? left.transpose().dup('c') : left;
    INDArray b = transposesRight ? right.transpose().dup('c') : right;

    INDArray[] products =
        new NDBase()
            .batchMmul(
                new INDArray[] {a, a.neg()},
                new INDArray[] {b, b},
                transposesLeft,
                transposesRight);
    assertArrayEquals(new INDArray[] {left.mmul(right), left.mmul(right).neg()}, products);

    SameDiff graph = SameDiff.create();
    SDVariable[] lefts = {graph.var(a)};
    SDVariable[] rights = {graph.var(b)};
    assertEquals(
        left.mmul(right),
        graph.batchMmul(lefts, rights, transposesLeft, transposesRight)[0].eval());
  }
}
