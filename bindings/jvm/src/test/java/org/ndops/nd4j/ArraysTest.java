package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ndarray.INDArrayStatistics;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.impl.scatter.ScatterUpdate;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.AddOp;
import org.nd4j.linalg.cpu.nativecpu.ops.CpuOpContext;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

class ArraysTest {
  static INDArray counting(int rows, int columns) {
    return Nd4j.arange(rows * columns).castTo(DataType.FLOAT).reshape(rows, columns).dup();
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"UTF8", "COMPRESSED", "UNKNOWN", "BOOL"})
  void viewsOfEveryDtypeShareTheirArray(DataType type) {
    INDArray table = counting(3, 2).castTo(type);
    table.getRow(1).addi(10);
    table.getColumn(1).putScalar(2, 7);
    assertArrayEquals(new double[] {0, 1, 12, 13, 4, 7}, table.ravel().toDoubleVector());
    assertEquals(37, table.sumNumber().intValue());
  }

  @Test
  void recycledMemoryStartsAsZeros() {
    for (int length : new int[] {3, 500, 100_000}) {
      Nd4j.ones(length).close();
      assertEquals(0, Nd4j.zeros(length).amaxNumber().doubleValue());
    }
  }

  @Test
  void reallocationKeepsTheElements() {
    DataBuffer buffer = Nd4j.createBuffer(new int[] {1, 2}).reallocate(3);
    assertArrayEquals(new int[] {1, 2, 0}, buffer.asInt());
  }

  @Test
  void emptyArraysPassThrough() {
    INDArray none = Nd4j.create(DataType.FLOAT, 0, 3);
    assertArrayEquals(new long[] {0, 3}, Transforms.tanh(none).shape());
    assertEquals(counting(2, 3), Nd4j.concat(0, none, counting(2, 3)));
    assertTrue(Nd4j.empty(DataType.INT32).isEmpty());
  }

  @Test
  void opsWriteStrings() {
    INDArray[] texts = {Nd4j.create("a long first line", "end"), Nd4j.scalar(" ")};
    INDArray words = Nd4j.exec(new DynamicCustomOp("compat_string_split", texts, null))[1];
    assertEquals("first", words.getString(2));
    assertEquals("end", words.getString(4));
  }

  @Test
  void rowsArePickedSortedAndShuffled() {
    INDArray table = counting(4, 2);
    assertEquals(Nd4j.create(new float[][] {{6, 7}, {0, 1}}), table.getRows(3, 0));
    assertArrayEquals(
        new float[] {6, 4, 2, 0}, Nd4j.sort(table.dup(), 0, false).getColumn(0).toFloatVector());

    INDArray features = counting(50, 2);
    INDArray labels = counting(50, 1).castTo(DataType.DOUBLE);
    Nd4j.shuffle(List.of(features, labels), new Random(1), 1);
    assertNotEquals(counting(50, 2), features);
    assertEquals(labels.mul(2).castTo(DataType.FLOAT), features.getColumn(0, true));
  }

  @Test
  void arraysAreAveragedAndInspected() {
    INDArray first = counting(2, 2);
    INDArray mean = Nd4j.averageAndPropagate(new INDArray[] {first, first.mul(-3)});
    assertEquals(counting(2, 2).neg(), mean);
    assertEquals(mean, first);

    INDArrayStatistics statistics = Nd4j.getExecutioner().inspectArray(mean);
    assertEquals(-1.5, statistics.getMeanValue());
    assertEquals(3, statistics.getCountNegative());
  }

  @Test
  @SuppressWarnings("deprecation")
  void scatterUpdateChecksItsIndices() {
    INDArray table = counting(3, 2);
    INDArray updates = Nd4j.ones(2, 2);
    Nd4j.scatterUpdate(ScatterUpdate.UpdateOp.ADD, table, Nd4j.createFromArray(2, 2), updates, 1);
    assertArrayEquals(new float[] {0, 1, 2, 3, 6, 7}, table.data().asFloat());

    INDArray outside = Nd4j.createFromArray(0, 3);
    assertThrows(
        RuntimeException.class,
        () -> Nd4j.scatterUpdate(ScatterUpdate.UpdateOp.ADD, table, outside, updates, 1));
  }

  @Test
  void contextsOfBothKindsRunOps() {
    for (OpContext context : List.of(Nd4j.getExecutioner().buildContext(), new CpuOpContext())) {
      INDArray sum = Nd4j.create(2, 2);
      context.setInputArrays(counting(2, 2), Nd4j.ones(2, 2));
      context.setOutputArrays(sum);
      Nd4j.exec(new AddOp(), context);
      assertArrayEquals(new float[] {1, 2, 3, 4}, sum.data().asFloat());
    }
  }
}
