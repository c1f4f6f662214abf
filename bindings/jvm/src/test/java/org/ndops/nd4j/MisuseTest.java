package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.ndops.nd4j.ArraysTest.counting;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.profiler.ProfilerConfig;

/** Each mistake gives an exception, after which the program goes on. */
class MisuseTest {
  private static void assertRefused(String reason, Executable mistake) {
    String message = assertThrows(RuntimeException.class, mistake).getMessage();
    assertTrue(message.contains(reason), message);
    assertEquals(6, counting(2, 2).sumNumber().intValue());
  }

  @Test
  void badIndices() {
    INDArray table = counting(4, 2);
    INDArray[] inputs = {table, Nd4j.createFromArray(1, 4)};
    assertRefused("gather: index 4", () -> Nd4j.exec(new DynamicCustomOp("gather", inputs, null)));
    assertRefused("4", () -> Nd4j.pullRows(table, 1, new int[] {4}));
    assertRefused("< 0", () -> Nd4j.pullRows(table, 1, new int[] {-1}));
    assertRefused("8", () -> table.data().getFloat(8));
    assertRefused("2", () -> table.sum(2));
  }

  @Test
  void mismatchedShapes() {
    INDArray[] inputs = {counting(4, 2), counting(3, 3)};
    assertRefused("[3, 3]", () -> Nd4j.exec(new DynamicCustomOp("add", inputs, null)));
    assertRefused("[3, 3]", () -> Nd4j.exec(new DynamicCustomOp("matmul", inputs, null)));
    assertRefused("", () -> Nd4j.exec(new Tanh(counting(40, 40), inputs[1])));
  }

  @Test
  void stridesThatLeaveTheBuffer() {
    INDArray wild = Nd4j.create(counting(2, 2).data(), new long[] {4}, new long[] {1 << 28}, 0);
    assertRefused("too small", wild::sumNumber);
    assertRefused("too small", () -> wild.add(wild));
  }

  @Test
  void closedArraysAndTheirViews() {
    INDArray table = counting(1000, 1000);
    INDArray row = table.getRow(500);
    table.close();
    for (INDArray closed : List.of(table, row)) {
      List<Executable> uses =
          List.of(
              () -> closed.add(closed),
              () -> closed.muli(2),
              closed::sumNumber,
              closed::dup,
              () -> closed.getFloat(0),
              () -> closed.putScalar(0, 1),
              () -> closed.data().asFloat(),
              () -> Nd4j.sort(closed, true));
      uses.forEach(use -> assertRefused("", use));
    }
  }

  @Test
  void arraysThatOutliveTheirWorkspace() {
    INDArray leaked;
    try (MemoryWorkspace scope = Nd4j.getWorkspaceManager().getAndActivateWorkspace("leak")) {
      leaked = Nd4j.ones(2, 2);
      assertEquals(scope, leaked.data().getParentWorkspace());
    }
    assertRefused("workspace", () -> leaked.add(leaked));
    assertRefused("workspace", () -> leaked.getRow(1).sumNumber());
  }

  @Test
  void integerDivisionByZero() {
    assertRefused("zero", () -> Nd4j.ones(DataType.INT32, 3).div(Nd4j.zeros(DataType.INT32, 3)));
  }

  @Test
  void theProfilerStillFindsNan() {
    OpExecutioner executioner = Nd4j.getExecutioner();
    executioner.setProfilingConfig(ProfilerConfig.builder().checkForNAN(true).build());
    try {
      assertRefused("NaN", () -> Nd4j.zeros(2).div(Nd4j.zeros(2)));
    } finally {
      executioner.setProfilingConfig(ProfilerConfig.builder().checkWorkspaces(true).build());
    }
  }
}
