package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.ndops.nd4j.Trainer.Optimizer;
import org.ndops.nd4j.Trainer.Setting;

class GraphTest {
  private static final INDArray X = Nd4j.createFromArray(new float[][] {{1, 0}, {0, 1}, {1, 1}});
  private static final INDArray W = Nd4j.createFromArray(new float[][] {{2}, {-3}});
  private static final Map<String, INDArray> BATCH = Map.of("x", X, "y", X.mmul(W));

  private static Graph regression() {
    Graph graph = new Graph();
    graph.setWeight("w", Nd4j.zeros(DataType.FLOAT, 2, 1));
    graph.add("guess", "matmul", "x", "w");
    graph.add("loss", "reduce_sum", graph.add("errors", "squaredsubtract", "guess", "y"));
    return graph;
  }

  private static void assertRefused(String reason, Executable call) {
    String message = assertThrows(RuntimeException.class, call).getMessage();
    assertTrue(message.contains(reason), message);
  }

  @Test
  void runsNodesWithArgumentsAndConstants() {
    try (Graph graph = new Graph()) {
      graph.add("shifted", "subtract", "x", graph.addConstant("one", Nd4j.scalar(1f)));
      graph.add(new Node("leaky", "lrelu", "shifted").floats(0.5));
      graph.add(new Node("sums", "reduce_sum", "leaky").ints(0).bools(true));
      graph.add(new Node("wide", "cast", "sums").dataTypes(DataType.DOUBLE));
      graph.add("turned", "transpose", "x");
      graph.add("fork", "Switch", "x", graph.addConstant("yes", Nd4j.scalar(true)));

      Map<String, INDArray> results = graph.run(Map.of("x", X), "wide", "turned", "fork");
      assertEquals(Nd4j.createFromArray(new double[][] {{-0.5, -0.5}}), results.get("wide"));
      assertEquals(X.transpose(), results.get("turned"));
      assertNull(results.get("fork"));
      assertRefused("'x'", () -> graph.run(Map.of(), "wide"));
    }
  }

  @Test
  void differentiates() {
    try (Graph graph = regression()) {
      String slope = graph.addGradients("loss", "w")[0];
      assertEquals(X.transpose().mmul(X).mmul(W).mul(-2), graph.run(BATCH, slope).get(slope));
    }
  }

  @Test
  void trainsSavesAndServes(@TempDir Path folder) {
    Path file = folder.resolve("line.onnx");
    try (Graph graph = regression();
        Graph untrained = graph.copy();
        Trainer trainer = new Trainer(graph, "loss", Optimizer.SGD)) {
      trainer.set(Setting.LEARNING_RATE, 0.1).set(Setting.MOMENTUM, 0.5);
      assertEquals(14, trainer.step(BATCH));
      while (trainer.stepCount() < 60) {
        trainer.step(BATCH);
      }
      assertEquals(List.of("w"), trainer.weights());
      assertEquals(W, graph.weight("w"));
      assertEquals(0, untrained.weight("w").norm1Number().doubleValue());

      graph.save(file, Map.of("x", X), "guess");
      graph.saveWeights(folder.resolve("line.safetensors"));
      assertEquals(List.of("w"), untrained.loadWeights(folder.resolve("line.safetensors"), false));
      assertEquals(W, untrained.weight("w"));
    }
    try (Model model = new Model(file);
        Graph graph = Graph.load(file)) {
      assertEquals(BATCH.get("y"), model.run(Map.of("x", X)).get("guess"));
      assertEquals(List.of("w"), graph.weightNames());
    }
  }

  @Test
  void resumes(@TempDir Path folder) {
    try (Trainer first = new Trainer(regression(), "loss", Optimizer.ADAMW);
        Trainer second = new Trainer(regression(), "loss", Optimizer.ADAMW, "w")) {
      first.set(Setting.LEARNING_RATE, 0.25).seed(1).step(BATCH);
      first.save(folder.resolve("run.safetensors"));
      second.load(folder.resolve("run.safetensors"));

      assertEquals(0.25, second.get(Setting.LEARNING_RATE));
      for (int k = 0; k < 3; k++) {
        assertEquals(first.step(BATCH), second.step(BATCH));
      }
      assertEquals(first.gradientNorm(), second.gradientNorm());
    }
  }

  @Test
  void refusesMisuse() {
    Graph graph = regression();
    Trainer trainer = new Trainer(graph, "loss", Optimizer.ADAM);
    assertRefused("learning_rate", () -> trainer.set(Setting.LEARNING_RATE, -1));
    assertRefused("the loss is", () -> trainer.step(Map.of("x", X, "y", X.div(0))));
    assertRefused("'v'", () -> graph.weight("v"));
    assertRefused("NUL", () -> graph.add("a\0", "relu", "x"));
    assertEquals(0, trainer.stepCount());

    graph.close();
    assertRefused("the graph is closed", () -> trainer.step(BATCH));
    trainer.close();
    assertRefused("the trainer is closed", trainer::stepCount);
  }
}
