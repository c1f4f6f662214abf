package org.ndops.nd4j;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Observable;

/**
 * Closes a race in ParallelInference's batched mode. A client first adds its input to a batch, and
 * then subscribes to it. If a worker finishes the batch in between, that client waits for ever. The
 * stock backend is seldom quick enough, but ndops is, so its workers wait for the subscriptions.
 *
 * <p>This goes by reflection, since Deeplearning4j shows none of it and may be absent.
 */
@SuppressWarnings("deprecation") // A batch is a java.util.Observable.
final class BatchClients {
  private static final String WORKER =
      "org.deeplearning4j.parallelism.ParallelInference$InferenceWorker";

  private final Thread worker;
  private final Field server;
  private final Field provider;
  private final Field newestBatch;
  private final Method inputCount;

  private BatchClients(Thread worker) throws ReflectiveOperationException {
    this.worker = worker;
    server = openField(worker.getClass(), "this$0");
    provider = openField(server.getType(), "provider");
    newestBatch = openField(provider.getType(), "currentObservable");
    inputCount = newestBatch.getType().getMethod("getCounter");
  }

  /** Null unless the thread is a worker of ParallelInference. */
  static BatchClients servedBy(Thread thread) {
    try {
      return thread.getClass().getName().equals(WORKER) ? new BatchClients(thread) : null;
    } catch (ReflectiveOperationException cause) {
      throw unknownVersion(cause);
    }
  }

  /** Clients join one at a time, and only the newest batch, so no other can lack a subscription. */
  void awaitSubscriptions() {
    try {
      Object batches = provider.get(server.get(worker));
      if (batches != null && newestBatch.get(batches) instanceof Observable batch) {
        int inputs = (int) inputCount.invoke(batch);
        while (batch.countObservers() < inputs) {
          Thread.yield();
        }
      }
    } catch (ReflectiveOperationException cause) {
      throw unknownVersion(cause);
    }
  }

  private static Field openField(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static IllegalStateException unknownVersion(ReflectiveOperationException cause) {
    return new IllegalStateException("ndops needs the ParallelInference of 1.0.0-M2.1", cause);
  }
}
