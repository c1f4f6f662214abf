package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.indices;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;
import static org.nd4j.linalg.indexing.NDArrayIndex.point;
import static org.ndops.nd4j.ArraysTest.counting;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;

class IndexingTest {
  @Test
  void stridedViewsAtOffsetZeroReachAllTheirElements() {
    INDArray table = counting(4, 3);
    assertEquals(9, table.getColumn(0, true).getDouble(3, 0));
    assertEquals(9, table.getColumn(0).reshape(4, 1).getDouble(3));
    assertEquals(2, table.dup('f').getRow(0, true).getDouble(0, 2));

    table.getColumn(0, true).putScalar(3, 0, -1);
    assertEquals(-1, table.getDouble(3, 0));
  }

  @Test
  void anIndexPastTheExtentDoesNotReachItsNeighbour() {
    INDArray table = counting(3, 4);
    INDArray corner = table.get(interval(0, 2), interval(0, 2));
    List<Runnable> misuses =
        List.of(
            () -> table.getDouble(0, 4),
            () -> table.getFloat(0, 4),
            () -> table.getInt(0, 4),
            () -> table.getLong(0, 4),
            () -> table.getScalar(0, 4),
            () -> table.getDouble(1, -5),
            () -> corner.getDouble(1, 2),
            () -> table.getRow(0).getInt(4),
            () -> table.getRow(0).putScalar(4, -1),
            () -> table.reshape(3, 2, 2).putScalar(0, 0, 2, -1.0),
            () -> table.reshape(3, 1, 1, 1, 4).putScalar(new int[] {0, 0, 0, 0, 4}, -1));
    for (Runnable misuse : misuses) {
      assertThrows(IllegalArgumentException.class, misuse::run);
    }
    assertEquals(counting(3, 4), table);
  }

  @ParameterizedTest
  @CsvSource({"c, 0", "c, 1", "c, 2", "f, 0", "f, 1", "f, -1"})
  void subArraysAreFoundForEveryBatchSize(char order, int axis) {
    for (int batch = 1; batch <= 9; batch++) {
      INDArray x = counting(batch, 12).reshape(batch, 3, 4).dup(order);
      int spanned = Math.floorMod(axis, 3);
      INDArray rows =
          x.permute(spanned == 0 ? 1 : 0, spanned == 2 ? 1 : 2, spanned)
              .dup('c')
              .reshape(-1, x.size(spanned));
      for (int k = 0; k < rows.rows(); k++) {
        assertArrayEquals(
            rows.getRow(k).toIntVector(), x.tensorAlongDimension(k, axis).toIntVector());
      }
    }
  }

  @Test
  void negativeIndicesCountFromTheEnd() {
    assertEquals(14, counting(3, 5).getDouble(-1, -1));
    assertEquals(8, counting(3, 5).getLong(-2, -2));
    assertEquals(14, counting(3, 5).getDouble(-1));
  }

  @Test
  void aVectorMayBeIndexedAsARow() {
    assertEquals(8, counting(2, 5).getRow(1).getDouble(0, 3));
  }

  @Test
  void aNumberIsPutAtListedIndices() {
    INDArray table = Nd4j.zeros(3, 3);
    table.put(new INDArrayIndex[] {indices(0, 2), indices(2, 1)}, 5);
    table.put(new INDArrayIndex[] {point(1), indices(0)}, 7);
    table.put(new INDArrayIndex[] {indices(2), interval(0, 2)}, 9);
    assertArrayEquals(new int[][] {{0, 5, 5}, {7, 0, 0}, {9, 9, 5}}, table.toIntMatrix());

    table.put(new INDArrayIndex[] {all(), indices(0, 1)}, 1);
    assertArrayEquals(new int[][] {{1, 1, 5}, {1, 1, 0}, {1, 1, 5}}, table.toIntMatrix());
  }
}
