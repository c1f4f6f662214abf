package org.ndops.nd4j;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.ndarray.INDArray;

/**
 * An ONNX model. Any number of threads may run it at once. It reads its inputs where they are, and
 * its results are new arrays that belong to no workspace and outlive it. A decoder's cache of keys
 * or values is a view with room to spare: feed it back as it is, and the next run appends in place.
 *
 * <p>What the library refuses is an {@code ND4JIllegalStateException}, and the model stays usable.
 */
public final class Model implements AutoCloseable {
  private final long handle;
  private final Cleaner.Cleanable lease;
  private final List<Port> inputs;
  private final List<Port> outputs;
  private final Map<String, String> metadata = new LinkedHashMap<>();

  /** Runs share it, and closing waits for them. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private boolean isClosed;

  /** Reads the weights into memory, so the files may go afterwards. */
  public Model(Path file) {
    this(file, Quantization.NONE);
  }

  public Model(Path file, Quantization quantize) {
    this(load(file, quantize));
  }

  /** From the bytes of a file that has no external weights. */
  public Model(byte[] file) {
    this(file, Quantization.NONE);
  }

  public Model(byte[] file, Quantization quantize) {
    this(ModelCalls.fromBytes(Objects.requireNonNull(file, "file"), textOf(quantize)));
  }

  private Model(long loaded) {
    handle = loaded;
    lease = Block.CLEANER.register(this, () -> ModelCalls.freeModel(loaded));
    inputs = ports(true);
    outputs = ports(false);
    for (int k = 0; ModelCalls.metadata(handle, k) != 0; k += 2) {
      metadata.put(
          Addresses.textAt(ModelCalls.metadata(handle, k)),
          Addresses.textAt(ModelCalls.metadata(handle, k + 1)));
    }
    Reference.reachabilityFence(this);
  }

  private static String textOf(Quantization quantize) {
    return Objects.requireNonNull(quantize, "quantize").text();
  }

  private static long load(Path file, Quantization quantize) {
    Pointer path = Addresses.copyOf(file.toAbsolutePath().toFile().getPath());
    long loaded = ModelCalls.load(path.address(), textOf(quantize));
    Reference.reachabilityFence(path);
    return loaded;
  }

  private List<Port> ports(boolean areInputs) {
    List<Port> ports = new ArrayList<>();
    while (true) {
      long[] fields = ModelCalls.port(handle, areInputs, ports.size());
      if (fields == null) {
        return List.copyOf(ports);
      }
      ports.add(new Port(fields));
    }
  }

  public List<Port> inputs() {
    return inputs;
  }

  public List<Port> outputs() {
    return outputs;
  }

  public Map<String, String> metadata() {
    return Collections.unmodifiableMap(metadata);
  }

  /**
   * Computes the model's outputs, in their order, or just the tensors that are named. An absent
   * optional is null.
   */
  public Map<String, INDArray> run(Map<String, INDArray> arrays, String... names) {
    Map<String, INDArray> results = new LinkedHashMap<>();
    for (Map.Entry<String, Object> result : runValues(arrays, names).entrySet()) {
      if (result.getValue() instanceof List) {
        throw new IllegalArgumentException(
            "the output '" + result.getKey() + "' is a sequence: call runValues");
      }
      results.put(result.getKey(), (INDArray) result.getValue());
    }
    return results;
  }

  /** The same for a model with sequences, each of which is a {@code List} of arrays. */
  public Map<String, Object> runValues(Map<String, ?> values, String... names) {
    lock.readLock().lock();
    try (ModelRun run = new ModelRun()) {
      if (isClosed) {
        throw new IllegalStateException("the model is closed");
      }
      values.forEach(run::feed);
      return run.compute(handle, names);
    } finally {
      lock.readLock().unlock();
      Reference.reachabilityFence(this);
    }
  }

  /** Frees the weights, once the runs under way have ended. The collector would do so later. */
  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      isClosed = true;
      lease.clean();
    } finally {
      lock.writeLock().unlock();
    }
  }
}
