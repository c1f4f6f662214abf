package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.nd4j.linalg.indexing.NDArrayIndex.all;
import static org.nd4j.linalg.indexing.NDArrayIndex.interval;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import onnx.Onnx;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.DefaultDataBufferFactory;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.shade.protobuf.TextFormat;

class ModelTest {
  private static final byte[] POWERS =
      fileOf(
          "node { op_type: 'Mul' input: ['x', 'x'] output: 'square' }"
              + "node { op_type: 'Mul' input: ['square', 'x'] output: 'cube' }"
              + "input { name: 'x' type { tensor_type { elem_type: 1"
              + "  shape { dim { dim_param: 'batch' } dim { dim_value: 2 } } } } }"
              + "output { name: 'cube' }");

  private static final INDArray X = Nd4j.createFromArray(new float[][] {{1, 2}, {3, 4}});

  private static byte[] fileOf(String graph) {
    String text =
        "opset_import { version: 17 } metadata_props { key: 'author' value: 'a test' }"
            + ("graph {" + graph + "}");
    try {
      return TextFormat.parse(text, Onnx.ModelProto.class).toByteArray();
    } catch (TextFormat.ParseException cause) {
      throw new AssertionError(cause);
    }
  }

  private static Model identity(String type) {
    return new Model(
        fileOf(
            "node { op_type: 'Identity' input: 'x' output: 'y' } output { name: 'y' }"
                + ("input { name: 'x' type {" + type + "} }")));
  }

  private static void assertRefused(String reason, Executable call) {
    String message = assertThrows(RuntimeException.class, call).getMessage();
    assertTrue(message.contains(reason), message);
  }

  @Test
  void describesAndRunsAFile(@TempDir Path folder) throws IOException {
    try (Model model = new Model(Files.write(folder.resolve("powers.onnx"), POWERS))) {
      assertEquals("[x: FLOAT [batch, 2]]", model.inputs().toString());
      assertArrayEquals(new long[] {-1, 2}, model.inputs().get(0).shape().orElseThrow());
      assertTrue(model.outputs().get(0).dataType().isEmpty());
      assertEquals(Map.of("author", "a test"), model.metadata());

      assertEquals(Map.of("cube", X.mul(X).mul(X)), model.run(Map.of("x", X)));
      assertEquals(Map.of("square", X.mul(X)), model.run(Map.of("x", X), "square"));
    }
  }

  @Test
  void quantisesItsWeights(@TempDir Path folder) throws IOException {
    Nd4j.getRandom().setSeed(1);
    INDArray w = Nd4j.rand(DataType.FLOAT, 256, 256).subi(0.5);
    byte[] file =
        fileOf(
            "node { op_type: 'MatMul' input: ['x', 'w'] output: 'y' } output { name: 'y' }"
                + "initializer { name: 'w' data_type: 1 dims: [256, 256] float_data: "
                + Arrays.toString(w.data().asFloat())
                + "} input { name: 'x' type { tensor_type { elem_type: 1 } } }");
    Map<String, INDArray> inputs = Map.of("x", Nd4j.randn(DataType.FLOAT, 8, 256));
    INDArray exact = inputs.get("x").mmul(w);
    double norm = exact.norm2Number().doubleValue();

    try (Model bytes = new Model(file, Quantization.INT8);
        Model nibbles = new Model(Files.write(folder.resolve("m.onnx"), file), Quantization.INT4)) {
      double small = bytes.run(inputs).get("y").distance2(exact) / norm;
      double large = nibbles.run(inputs).get("y").distance2(exact) / norm;
      assertTrue(1e-4 < small && small < 0.02 && small < large && large < 0.2, small + " " + large);
    }
    assertRefused("quantize", () -> new Model(file, null));
  }

  @Test
  void growsADecodersCacheInPlace() {
    String type = " type { tensor_type { elem_type: 1 shape { dim {} dim {} dim {} dim {} } } } }";
    byte[] file =
        fileOf(
            "node { op_type: 'Concat' input: ['past', 'rows'] output: 'present'"
                + "  attribute { name: 'axis' type: INT i: 2 } } output { name: 'present' }"
                + "node { op_type: 'Neg' input: 'present' output: 'y' } output { name: 'y' }"
                + ("input { name: 'past'" + type + "input { name: 'rows'" + type));
    INDArray whole = Nd4j.arange(2 * 3 * 5 * 4).castTo(DataType.FLOAT).reshape(2, 3, 5, 4);

    try (Model model = new Model(file)) {
      INDArray past = whole.get(all(), all(), interval(0, 1), all());
      for (int time = 1; time < 5; time++) {
        INDArray rows = whole.get(all(), all(), interval(time, time + 1), all());
        INDArray present = model.run(Map.of("past", past, "rows", rows)).get("present");
        assertEquals(time > 1, present.data().address() == past.data().address());

        INDArray wanted = whole.get(all(), all(), interval(0, time + 1), all()).dup();
        assertEquals(wanted, present);
        assertEquals(wanted.add(1), present.add(1));
        assertEquals(wanted.sumNumber(), present.sumNumber());
        assertEquals(wanted.reshape(-1), present.reshape(-1));
        assertArrayEquals(wanted.data().asFloat(), present.dup().data().asFloat());
        past = present;
      }
    }
  }

  @Test
  void passesEveryDtypeAndLayout() {
    INDArray table = Nd4j.arange(24).reshape(4, 6);
    try (Model model = identity("")) {
      for (DataType type : DataType.values()) {
        if (Elements.haveFixedWidth(type)) {
          INDArray typed = table.castTo(type);
          for (INDArray x :
              List.of(
                  typed.transpose(),
                  typed.get(interval(1, 4), interval(1, 2, 6)).get(all(), interval(1, 3)),
                  Nd4j.scalar(type, 1),
                  Nd4j.create(type, 0, 3))) {
            INDArray y = model.run(Map.of("x", x)).get("y");
            assertArrayEquals(x.shape(), y.shape());
            assertEquals(type, y.dataType());
            assertEquals(x, y);
          }
        }
      }
      assertTrue(model.run(Map.of("x", Nd4j.empty())).get("y").isEmpty());
    }
  }

  @Test
  void readsAViewOfAStockBuffer() {
    DataBuffer stock = new DefaultDataBufferFactory().createFloat(new float[] {0, 0, 1, 2, 3, 4});
    INDArray x = Nd4j.create(stock, new long[] {3, 2}).get(interval(1, 3), all());
    try (Model model = new Model(POWERS)) {
      assertEquals(X.mul(X), model.run(Map.of("x", x), "square").get("square"));
    }
  }

  @Test
  void passesStrings() {
    try (Model model = identity("tensor_type { elem_type: 8 }")) {
      assertEquals(DataType.UTF8, model.inputs().get(0).dataType().orElseThrow());
      assertEquals("one", model.run(Map.of("x", Nd4j.scalar("one"))).get("y").getString(0));

      INDArray y = model.run(Map.of("x", Nd4j.create("naïve 😀", "", "a\0b"))).get("y");
      assertEquals("naïve 😀||a\0b", y.getString(0) + "|" + y.getString(1) + "|" + y.getString(2));
    }
  }

  @Test
  void passesSequences() {
    try (Model model = identity("sequence_type { elem_type { tensor_type { elem_type: 1 } } }")) {
      for (List<INDArray> x : List.of(List.of(X, X.getRow(1)), List.<INDArray>of())) {
        assertEquals(Map.of("y", x), model.runValues(Map.of("x", x)));
      }
      assertRefused("must be an INDArray", () -> model.runValues(Map.of("x", List.of(1))));
    }
  }

  @Test
  void passesAnAbsentOptional() throws IOException {
    // ND4J's classes are older than optionals, so this type is field 9 in bytes.
    Onnx.ModelProto.Builder file =
        Onnx.ModelProto.parseFrom(fileOf("input { name: 'x' } output { name: 'x' }")).toBuilder();
    file.getGraphBuilder().getInputBuilder(0).setType(Onnx.TypeProto.parseFrom(new byte[] {74, 0}));

    try (Model model = new Model(file.build().toByteArray())) {
      assertTrue(model.inputs().get(0).isOptional());
      assertNull(model.run(Collections.singletonMap("x", null)).get("x"));
    }
  }

  @Test
  @SuppressWarnings("try")
  void resultsOutliveTheModelAndTheWorkspace() {
    INDArray square;
    try (Model model = new Model(POWERS);
        MemoryWorkspace workspace = Nd4j.getWorkspaceManager().getAndActivateWorkspace("model")) {
      square = model.run(Map.of("x", X.dup()), "square").get("square");
      model.run(Map.of("x", X.add(1)), "square");
    }
    assertFalse(square.isAttached());
    assertEquals(X.mul(X).add(1), square.addi(1));
  }

  @Test
  void countsResultsUntilTheyAreClosed() {
    INDArray x = Nd4j.ones(1 << 20, 2);
    try (Model model = new Model(POWERS)) {
      INDArray cube = model.run(Map.of("x", x)).get("cube");
      long held = MemoryPool.SHARED.bytesInUse();
      cube.close();
      assertTrue(MemoryPool.SHARED.bytesInUse() <= held - (8 << 20));
      assertThrows(IllegalStateException.class, () -> model.run(Map.of("x", cube)));
    }
  }

  @Test
  void refusesBadInputAndStaysUsable() {
    assertRefused("none.onnx", () -> new Model(Path.of("none.onnx")));
    assertRefused("is empty", () -> new Model(new byte[0]));

    try (Model model = new Model(POWERS)) {
      INDArray overlong = Nd4j.create(X.data(), new long[] {2, 2}, new long[] {1000, 1}, 0, 'c');
      assertRefused("'x' is missing", () -> model.run(Map.of()));
      assertRefused("[batch, 2]", () -> model.run(Map.of("x", X.ravel())));
      assertRefused("float32", () -> model.run(Map.of("x", X.castTo(DataType.DOUBLE))));
      assertRefused("no value 'z'", () -> model.run(Map.of("x", X), "z"));
      assertRefused("NUL", () -> model.run(Map.of("x\0y", X)));
      assertRefused("outside its buffer", () -> model.run(Map.of("x", overlong)));
      assertEquals(X.mul(X), model.run(Map.of("x", X), "square").get("square"));
    }
  }

  @Test
  void threadsShareAModel() {
    try (Model model = new Model(POWERS)) {
      IntStream.range(1, 200)
          .parallel()
          .forEach(
              k -> {
                INDArray x = Nd4j.valueArrayOf(new long[] {k, 2}, k, DataType.FLOAT);
                assertEquals(x.mul(k * k), model.run(Map.of("x", x)).get("cube"));
              });
    }
  }

  @Test
  void closingEndsTheRunsOfOtherThreads() throws InterruptedException {
    Model model = new Model(POWERS);
    CountDownLatch started = new CountDownLatch(1);
    Executable runForEver =
        () -> {
          while (true) {
            started.countDown();
            model.run(Map.of("x", X));
          }
        };
    CompletableFuture<Void> other =
        CompletableFuture.runAsync(() -> assertRefused("is closed", runForEver));

    started.await();
    model.close();
    model.close();
    other.join();
  }
}
