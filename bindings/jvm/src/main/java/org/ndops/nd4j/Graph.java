package org.ndops.nd4j;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.LongStream;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * Ops that feed each other, and their weights. Any number of threads may run it at once, and a
 * change waits for them. Its results are new arrays that belong to no workspace.
 *
 * <p>What the library refuses is an {@code ND4JIllegalStateException}, and changes nothing.
 */
public final class Graph implements AutoCloseable {
  private final long handle;
  private final Cleaner.Cleanable lease;
  private final ReadWriteLock lock = new ReentrantReadWriteLock();
  private final Queue<Variables> idleVariables = new ConcurrentLinkedQueue<>();
  private boolean isClosed;

  /** A use of the library that gives a result. */
  interface Query<T> {
    T ask(NativeLists lists, Loans loans);
  }

  /** One that gives none. */
  interface Command {
    void run(NativeLists lists, Loans loans);
  }

  public Graph() {
    this(GraphCalls.newGraph());
  }

  private Graph(long made) {
    handle = made;
    lease = Block.CLEANER.register(this, () -> GraphCalls.freeGraph(made));
  }

  /** An ONNX file as a graph. Its tensors' names are values, and its initializers are weights. */
  public static Graph load(Path file) {
    try (NativeLists lists = new NativeLists()) {
      return new Graph(GraphCalls.load(lists.path(file)));
    }
  }

  /** Later changes to one of the two do not reach the other. */
  public Graph copy() {
    return read((lists, loans) -> new Graph(GraphCalls.copy(handle)));
  }

  /** Nodes may come in any order. Gives the node's name. */
  public String add(Node node) {
    command((lists, loans) -> GraphCalls.addNode(handle, node.copyTo(lists)));
    return node.name();
  }

  /** The same for a node without arguments. */
  public String add(String name, String op, String... inputs) {
    return add(new Node(name, op, inputs));
  }

  /** A copy of the array that is never listed, changed or trained. Gives its name. */
  public String addConstant(String name, INDArray array) {
    command(
        (lists, loans) ->
            GraphCalls.addConstant(handle, lists.text(name), loans.lend(name, array)));
    return name;
  }

  /** Adds the gradient of the sum of {@code of} for each value, and gives the nodes' names. */
  public String[] addGradients(String of, String... values) {
    String[] names =
        Arrays.stream(values)
            .map(value -> ("d(" + of + ")/d(" + value + ")").replace(':', '.'))
            .toArray(String[]::new);
    command(
        (lists, loans) ->
            GraphCalls.addGradients(
                handle, lists.text(of), lists.texts(values), lists.texts(names), names.length));
    return names;
  }

  /** Computes the values that are named, in their order. One that a Switch skipped is null. */
  public Map<String, INDArray> run(Map<String, INDArray> inputs, String... outputs) {
    return read(
        (lists, loans) -> {
          Variables variables = Objects.requireNonNullElseGet(idleVariables.poll(), Variables::new);
          try {
            long fed = variables.feed(inputs, loans, lists);
            GraphCalls.run(handle, fed, lists.texts(outputs), outputs.length);

            Map<String, INDArray> results = new LinkedHashMap<>();
            for (String name : outputs) {
              results.put(name, variables.result(name, lists));
            }
            return results;
          } finally {
            idleVariables.add(variables);
          }
        });
  }

  public List<String> weightNames() {
    long info = read((lists, loans) -> GraphCalls.describe(handle));
    try {
      return NativeLists.textsAt(Addresses.wordsAt(info, 1)[0]);
    } finally {
      GraphCalls.freeInfo(info);
    }
  }

  /** A copy. */
  public INDArray weight(String name) {
    return read((lists, loans) -> Variables.adopt(GraphCalls.weight(handle, lists.text(name))));
  }

  /** Copies the array. A new name adds a weight. */
  public void setWeight(String name, INDArray array) {
    command(
        (lists, loans) -> GraphCalls.setWeight(handle, lists.text(name), loans.lend(name, array)));
  }

  /** Writes an ONNX file. By default its outputs are those of the model that was loaded. */
  public void save(Path file, String... outputs) {
    save(file, Map.of(), outputs);
  }

  /** The examples give the dtypes and ranks of inputs that are not a loaded model's. */
  public void save(Path file, Map<String, INDArray> examples, String... outputs) {
    inspect(
        (lists, loans) -> {
          LongStream.Builder words = LongStream.builder();
          examples.forEach(
              (name, array) -> words.add(lists.text(name)).add(loans.lend(name, array)));
          long[] inputs = words.build().toArray();
          GraphCalls.save(
              handle,
              lists.path(file),
              lists.texts(outputs),
              outputs.length,
              lists.words(inputs),
              inputs.length / 2);
        });
  }

  /** Writes the weights that are named, or else all, as a safetensors file. */
  public void saveWeights(Path file, String... names) {
    inspect(
        (lists, loans) ->
            GraphCalls.saveWeights(handle, lists.path(file), lists.texts(names), names.length));
  }

  /** Replaces the weights that a safetensors file has, and gives their names. */
  public List<String> loadWeights(Path file, boolean skipsUnknown) {
    INDArray texts =
        change(
            (lists, loans) ->
                Variables.adopt(GraphCalls.loadWeights(handle, lists.path(file), skipsUnknown)));
    List<String> names = new ArrayList<>();
    for (long k = 0; k < texts.length(); k++) {
      names.add(texts.getString(k));
    }
    return names;
  }

  /** Frees the weights, once the calls under way have ended. The collector would do so later. */
  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      isClosed = true;
      idleVariables.forEach(Variables::close);
      lease.clean();
    } finally {
      lock.writeLock().unlock();
    }
  }

  /** Valid within a query or command. */
  long handle() {
    return handle;
  }

  <T> T read(Query<T> query) {
    return holding(lock.readLock(), query);
  }

  <T> T change(Query<T> query) {
    return holding(lock.writeLock(), query);
  }

  void inspect(Command command) {
    read(queryOf(command));
  }

  void command(Command command) {
    change(queryOf(command));
  }

  private static Query<Void> queryOf(Command command) {
    return (lists, loans) -> {
      command.run(lists, loans);
      return null;
    };
  }

  private <T> T holding(Lock held, Query<T> query) {
    held.lock();
    try (NativeLists lists = new NativeLists();
        Loans loans = new Loans()) {
      if (isClosed) {
        throw new IllegalStateException("the graph is closed");
      }
      return query.ask(lists, loans);
    } finally {
      held.unlock();
      Reference.reachabilityFence(this);
    }
  }
}
