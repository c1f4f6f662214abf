package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** The POM fixes the heap's size and touches all of it, so what the process gains is native. */
class MemoryTest {
  private static final long MEGABYTE = 1 << 20;

  private static long residentBytes() throws IOException {
    return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) * 4096;
  }

  private static void runSmallOps(int count) {
    INDArray x = Nd4j.ones(4, 4);
    for (int k = 0; k < count; k += 4) {
      x.add(x).muli(0.5).mmul(x).sum(0);
    }
  }

  @Test
  void staysFlatOverMillionSmallOps() throws IOException {
    runSmallOps(300_000);
    long before = residentBytes();
    runSmallOps(1_000_000);
    long growth = residentBytes() - before;
    assertTrue(growth < 32 * MEGABYTE, growth + " bytes");
  }

  @Test
  void largeArraysAreCollectedWithoutPressureOnTheHeap() {
    long most = 0;
    for (int k = 0; k < 1000; k++) {
      Nd4j.createUninitialized(DataType.INT8, 16 * MEGABYTE);
      most = Math.max(most, MemoryPool.SHARED.bytesInUse());
    }
    assertTrue(most < 4096 * MEGABYTE, most + " of 16 GB were held at once");
  }

  @Test
  void theLimitRefusesAnArrayAndNothingElse() {
    Nd4j.getEnvironment().setMaxPrimaryMemory(MemoryPool.SHARED.bytesInUse() + 8 * MEGABYTE);
    try {
      assertThrows(OutOfMemoryError.class, () -> Nd4j.create(DataType.INT8, 1L << 36));
      assertEquals(MEGABYTE, Nd4j.ones(DataType.INT32, MEGABYTE).sumNumber().longValue());
    } finally {
      Nd4j.getEnvironment().setMaxPrimaryMemory(0);
    }
  }

  @Test
  void viewsOutliveTheirArraysWhileThreadsCollect() throws Exception {
    Callable<Void> work =
        () -> {
          for (int k = 1; k <= 300; k++) {
            INDArray row = Nd4j.valueArrayOf(new long[] {3, k}, k, DataType.FLOAT).getRow(1);
            if (k % 100 == 0) {
              System.gc();
            }
            assertEquals(2.0 * k * k, row.add(row).sumNumber().doubleValue());
          }
          return null;
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Void> outcome : threads.invokeAll(Collections.nCopies(16, work))) {
      outcome.get();
    }
    threads.shutdown();
  }

  @Test
  void keepsNothingForEachNewShape() throws IOException {
    INDArray row = Nd4j.ones(2);
    long before = residentBytes();
    for (int rows = 20_000; rows < 24_000; rows++) {
      try (INDArray x = Nd4j.create(DataType.FLOAT, rows, 2)) {
        x.addiRowVector(row).sum(1).close();
      }
    }
    // The offsets of all those rows have 700 MB.
    long growth = residentBytes() - before;
    assertTrue(growth < 128 * MEGABYTE, growth + " bytes");
  }
}
