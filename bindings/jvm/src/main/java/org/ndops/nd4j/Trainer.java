package org.ndops.nd4j;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * Lowers the sum of a loss by changing a {@link Graph}'s weights in place. Other threads may run
 * the graph between its steps. A call that fails changes nothing.
 */
public final class Trainer implements AutoCloseable {
  /** Each updates as its namesake in torch.optim does. */
  public enum Optimizer {
    SGD,
    ADAM,
    ADAMW
  }

  /** Any may change between steps. */
  public enum Setting {
    LEARNING_RATE,
    WEIGHT_DECAY,
    MAX_GRADIENT_NORM,
    MOMENTUM,
    BETA1,
    BETA2,
    EPSILON
  }

  private final Graph graph;
  private final long handle;
  private final Cleaner.Cleanable lease;
  private final Variables variables = new Variables();
  private boolean isClosed;

  /**
   * Adds the reverse pass to the graph. With no weights it trains all that the loss depends on, but
   * for integers, masks and batch norm's statistics.
   */
  public Trainer(Graph graph, String loss, Optimizer optimizer, String... weights) {
    long made =
        graph.change(
            (lists, loans) ->
                GraphCalls.newTrainer(
                    graph.handle(),
                    lists.text(loss),
                    lists.text(nameOf(optimizer)),
                    lists.texts(weights),
                    weights.length));
    this.graph = graph;
    handle = made;
    lease = Block.CLEANER.register(this, () -> GraphCalls.freeTrainer(made));
  }

  /** Updates the weights, and gives the loss from before that. One that is not finite fails. */
  public double step(Map<String, INDArray> inputs) {
    return use((lists, loans) -> GraphCalls.step(handle, variables.feed(inputs, loans, lists)));
  }

  public Trainer set(Setting setting, double value) {
    return apply((lists, loans) -> GraphCalls.set(handle, lists.text(nameOf(setting)), value));
  }

  public double get(Setting setting) {
    return number(nameOf(setting));
  }

  /** Makes the random ops of later steps repeatable. */
  public Trainer seed(long seed) {
    return apply((lists, loans) -> GraphCalls.seed(handle, seed));
  }

  /** The names of those that it trains. */
  public List<String> weights() {
    return use((lists, loans) -> NativeLists.textsAt(GraphCalls.trainedWeights(handle)));
  }

  public long stepCount() {
    return (long) number("step_count");
  }

  /** That of the latest step, before clipping. */
  public double gradientNorm() {
    return number("gradient_norm");
  }

  /** Writes the trained weights, and all else that resuming to the same bits takes. */
  public void save(Path file) {
    apply((lists, loans) -> GraphCalls.saveTrainer(handle, lists.path(file)));
  }

  /** Resumes from the file of a trainer with the same optimizer and weights, with its settings. */
  public void load(Path file) {
    apply((lists, loans) -> GraphCalls.loadTrainer(handle, lists.path(file)));
  }

  /** Frees the optimizer's state. The collector would do so later. */
  @Override
  public synchronized void close() {
    isClosed = true;
    variables.close();
    lease.clean();
  }

  private static String nameOf(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private double number(String name) {
    return use((lists, loans) -> GraphCalls.get(handle, lists.text(name)));
  }

  private Trainer apply(Graph.Command command) {
    return use(
        (lists, loans) -> {
          command.run(lists, loans);
          return this;
        });
  }

  private synchronized <T> T use(Graph.Query<T> query) {
    if (isClosed) {
      throw new IllegalStateException("the trainer is closed");
    }
    try {
      return graph.change(query);
    } finally {
      Reference.reachabilityFence(this);
    }
  }
}
