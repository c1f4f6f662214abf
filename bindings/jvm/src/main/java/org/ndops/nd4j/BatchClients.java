package org.ndops.nd4j;

import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Observable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes a race in ParallelInference's batched mode. A client first adds its input to a batch, and
 * then subscribes to it. If a worker finishes the batch in between, that client waits for ever. The
 * stock backend is seldom quick enough, but ndops is, so its workers wait for the subscriptions.
 *
 * <p>This goes by reflection, since Deeplearning4j shows none of it and may be absent.
 */
@SuppressWarnings("deprecation") // A batch is a java.util.Observable.
final class BatchClients {
  private static final Logger LOG = LoggerFactory.getLogger(BatchClients.class);
  private static final String WORKER =
      "org.deeplearning4j.parallelism.ParallelInference$InferenceWorker";

  /** A client subscribes within microseconds, unless it has died or has no processor. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private static final ThreadLocal<BatchClients> OF_THIS_THREAD =
      ThreadLocal.withInitial(BatchClients::ofCurrentThread);

  private final Object server;
  private final Field provider;
  private final Field newestBatch;
  private final Method inputCount;
  private final Duration longestWait;
  private Observable abandonedBatch;

  private BatchClients(Object worker, Duration longestWait) throws ReflectiveOperationException {
    Field owner = openField(worker.getClass(), "this$0");
    server = owner.get(worker);
    provider = openField(owner.getType(), "provider");
    newestBatch = openField(provider.getType(), "currentObservable");
    inputCount = newestBatch.getType().getMethod("getCounter");
    this.longestWait = longestWait;
  }

  /** Returns at once, unless this thread is a worker of ParallelInference that is too early. */
  static void awaitSubscriptions() {
    BatchClients clients = OF_THIS_THREAD.get();
    if (clients != null && !clients.await()) {
      OF_THIS_THREAD.set(null);
    }
  }

  private static BatchClients ofCurrentThread() {
    Thread thread = Thread.currentThread();
    return thread.getClass().getName().equals(WORKER) ? servedBy(thread, LONGEST_WAIT) : null;
  }

  /** Null if the worker is not built as that of 1.0.0-M2.1 is. */
  static BatchClients servedBy(Object worker, Duration longestWait) {
    try {
      return new BatchClients(worker, longestWait);
    } catch (ReflectiveOperationException | InaccessibleObjectException | SecurityException cause) {
      reportUnknownVersion(cause);
      return null;
    }
  }

  /**
   * Clients join one at a time, and only the newest batch, so no other can lack a subscription.
   * False if the batch cannot be seen.
   */
  boolean await() {
    try {
      Object batches = provider.get(server);
      Observable batch = batches == null ? null : (Observable) newestBatch.get(batches);
      if (batch != null && batch != abandonedBatch) {
        awaitObservers(batch, (int) inputCount.invoke(batch));
      }
      return true;
    } catch (ReflectiveOperationException | ClassCastException cause) {
      reportUnknownVersion(cause);
      return false;
    }
  }

  private void awaitObservers(Observable batch, int count) {
    long start = System.nanoTime();
    while (batch.countObservers() < count) {
      if (System.nanoTime() - start > longestWait.toNanos()) {
        LOG.warn("A client of ParallelInference has not subscribed to its batch, and may hang");
        abandonedBatch = batch;
        return;
      }
      Thread.yield();
    }
  }

  private static Field openField(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static void reportUnknownVersion(Exception cause) {
    LOG.warn(
        "This ParallelInference is not that of 1.0.0-M2.1, so its workers will not wait for batched"
            + " clients: {}",
        cause.toString());
  }
}
