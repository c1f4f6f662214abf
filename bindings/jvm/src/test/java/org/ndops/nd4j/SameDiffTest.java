package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.transforms.strict.HardTanh;
import org.nd4j.linalg.factory.Nd4j;

class SameDiffTest {
  private static final Path BUILD = Path.of(System.getProperty("ndops.build"));

  private static INDArray input() {
    return Nd4j.createFromArray(-3f, -0.75f, 0.25f, 2f);
  }

  private static float[] gradientIn(SameDiff graph) {
    return graph.calculateGradients(Map.of(), "x").get("x").toFloatVector();
  }

  /** SameDiff lists the ops when it is first used, and a plugin may well come later. */
  @BeforeAll
  static void loadPluginLate() {
    SameDiff graph = SameDiff.create();
    graph.var("x", input()).mul(2).sum().markAsLoss();
    assertArrayEquals(new float[] {2, 2, 2, 2}, gradientIn(graph));
    Plugins.load(BUILD.resolve("lib/libsoftshrink.so"));
  }

  @Test
  void hardTanhRunsAndDifferentiates() {
    assertArrayEquals(
        new float[] {-1, -0.75f, 0.25f, 1}, Nd4j.exec(new HardTanh(input())).toFloatVector());

    SameDiff graph = SameDiff.create();
    graph.nn().hardTanh(graph.var("x", input())).sum().markAsLoss();
    assertArrayEquals(new float[] {0, 1, 1, 0}, gradientIn(graph));
  }

  @Test
  void pluginOpRunsByName() {
    DynamicCustomOp op =
        DynamicCustomOp.builder("softshrink")
            .addInputs(input())
            .addFloatingPointArguments(1.0)
            .build();
    assertArrayEquals(new float[] {-2, 0, 0, 1}, Nd4j.exec(op)[0].toFloatVector());
  }

  @Test
  void pluginOpDifferentiatesAndIsSaved() throws IOException {
    SameDiff graph = SameDiff.create();
    PluginOp shrink = new PluginOp(graph, "softshrink", graph.var("x", input()));
    shrink.addTArgument(1.0);
    SDVariable loss = shrink.outputVariable().mul(3).sum("loss");
    loss.markAsLoss();

    SameDiff restored = SameDiff.fromFlatBuffers(graph.asFlatBuffers(true));
    for (SameDiff each : new SameDiff[] {graph, restored}) {
      assertEquals(-3, each.getVariable("loss").eval().getFloat(0));
      assertArrayEquals(new float[] {3, 0, 0, 3}, gradientIn(each));
    }
  }

  /** halve_bp takes the gradient alone, as its description says. quarter_bp has no description. */
  @Test
  void pluginGradientsAreFoundAsInTheLibrarysGraphs() {
    Plugins.load(BUILD.resolve("tests/plugins/libplain_plugin.so"));
    SameDiff graph = SameDiff.create();
    SDVariable quarter = new PluginOp(graph, "quarter", graph.var("x", input())).outputVariable();
    new PluginOp(graph, "halve", quarter).outputVariable().markAsLoss();
    assertArrayEquals(new float[] {0.125f, 0.125f, 0.125f, 0.125f}, gradientIn(graph));
  }

  @Test
  void missingPluginsAndOpsAreNamed() {
    Exception noFile = assertThrows(RuntimeException.class, () -> Plugins.load(Path.of("lost.so")));
    assertTrue(noFile.getMessage().contains("lost.so"));
    assertThrows(IllegalArgumentException.class, () -> new PluginOp(SameDiff.create(), "lost"));
  }

  @Test
  void randomOpsObeyTheSeed() {
    SameDiff graph = SameDiff.create();
    SDVariable draws = graph.random().exponential(1, DataType.FLOAT, 8);
    Nd4j.getRandom().setSeed(3);
    INDArray first = draws.eval().dup();
    assertNotEquals(first, draws.eval());
    Nd4j.getRandom().setSeed(3);
    assertEquals(first, draws.eval());
  }
}
