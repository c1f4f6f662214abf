package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.ndops.nd4j.ArraysTest.counting;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.reduce.longer.MatchCondition;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.BooleanIndexing;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.ops.transforms.Transforms;

class ComparisonsTest {
  private static void assertMask(String expected, INDArray mask) {
    StringBuilder found = new StringBuilder();
    for (int bit : mask.castTo(DataType.INT32).ravel().toIntVector()) {
      found.append(bit);
    }
    assertEquals(expected, found.toString());
  }

  private static long count(INDArray x, Condition condition) {
    return Nd4j.getExecutioner().exec(new MatchCondition(x, condition)).getLong(0);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"BYTE", "UBYTE", "SHORT", "UINT16", "INT", "UINT32", "LONG", "UINT64", "FLOAT"})
  void numbersNeedNotFitTheDtype(DataType type) {
    INDArray x = Nd4j.createFromArray(1, 2, 3).castTo(type);
    assertMask("110", x.lt(2.5));
    assertMask("001", x.gte(2.5));
    assertMask("000", x.eq(2.5));
    assertMask("111", x.neq(2.5));
    assertMask("111", x.gt(-1));
    assertMask("111", x.lte(1e30));
    assertMask("010", x.eq(2));

    assertMask("111", x.cond(Conditions.greaterThan(-1)));
    assertMask("110", x.cond(Conditions.lessThan(2.5)));
    assertMask("001", x.cond(Conditions.greaterThan(2)));
    assertEquals(2, count(x, Conditions.lessThan(2.5)));
    assertEquals(1, count(x, Conditions.lessThan(2)));
    assertEquals(2, BooleanIndexing.firstIndex(x, Conditions.greaterThanOrEqual(2.5)).getInt(0));

    BooleanIndexing.replaceWhere(x, 9, Conditions.lessThan(2.5));
    assertArrayEquals(new int[] {9, 9, 3}, x.toIntVector());
  }

  @Test
  void theLargestLongIsComparedExactly() {
    assertMask("01", Nd4j.createFromArray(Long.MAX_VALUE - 1, Long.MAX_VALUE).eq(Long.MAX_VALUE));
  }

  @Test
  void epsComparesTwoArrays() {
    assertMask("101", counting(1, 3).eps(Nd4j.createFromArray(new float[][] {{0, 5, 2}})));
  }

  @Test
  void putWhereComparesAndReplaces() {
    INDArray x = Nd4j.createFromArray(1f, 2f, 3f, 4f);
    Condition greater = Conditions.greaterThan(2);
    assertArrayEquals(new int[] {1, 2, 0, 0}, x.putWhere(2, 0, greater).toIntVector());
    assertArrayEquals(new int[] {1, 2, -1, -2}, x.putWhere(2, x.neg(), greater).toIntVector());

    INDArray limits = Nd4j.createFromArray(0f, 5f, 0f, 5f);
    assertArrayEquals(new int[] {-1, 2, -2, 4}, x.putWhere(limits, x.neg(), greater).toIntVector());
  }

  @Test
  void logicAndPowersBroadcastEitherOperand() {
    INDArray table = Nd4j.createFromArray(new boolean[][] {{true, false}, {false, false}});
    INDArray row = Nd4j.createFromArray(false, true);
    assertMask("1101", Nd4j.math.or(table.dup(), row));
    assertMask("1101", Nd4j.math.or(row, table));
    assertMask("1101", Transforms.xor(row, table));
    assertMask("0001", Nd4j.math.and(row.reshape(2, 1), row.reshape(1, 2).repeat(0, 2)));

    SameDiff graph = SameDiff.create();
    assertMask("1101", graph.math.or(graph.constant(table), graph.constant(row)).eval());
    assertMask("1101", graph.math.or(graph.constant(row), graph.constant(table)).eval());

    INDArray pair = Nd4j.createFromArray(2f, 3f);
    assertArrayEquals(
        new int[][] {{0, 1}, {4, 27}}, Transforms.pow(counting(2, 2), pair).toIntMatrix());
    assertArrayEquals(
        new int[][] {{1, 3}, {4, 27}}, Transforms.pow(pair, counting(2, 2)).toIntMatrix());
  }
}
