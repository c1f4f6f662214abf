package examples;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.parallelism.ParallelInference;
import org.deeplearning4j.parallelism.inference.InferenceMode;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.indexing.NDArrayIndex;

/** Sixteen clients share one model through ParallelInference, while the collector keeps running. */
public final class ServeInParallel {
  private static final int CLIENTS = 16;
  private static final int REQUESTS = 100;

  private ServeInParallel() {}

  public static void main(String[] arguments) throws InterruptedException, ExecutionException {
    MultiLayerNetwork network = Stripes.trained();
    INDArray images = Stripes.images(REQUESTS, 5).getFeatures();
    INDArray expected = network.output(images);
    ParallelInference server =
        new ParallelInference.Builder(network)
            .inferenceMode(InferenceMode.BATCHED)
            .workers(4)
            .build();

    Callable<Void> client =
        () -> {
          for (int k = 0; k < REQUESTS; k++) {
            INDArray answer = server.output(images.get(NDArrayIndex.interval(k, k + 1)).dup());
            if (!answer.equalsWithEps(expected.getRow(k, true), 1e-4)) {
              throw new IllegalStateException("request " + k + " got the answer " + answer);
            }
          }
          return null;
        };

    ScheduledExecutorService threads = Executors.newScheduledThreadPool(CLIENTS + 1);
    try {
      threads.scheduleWithFixedDelay(System::gc, 0, 50, TimeUnit.MILLISECONDS);
      for (Future<Void> outcome : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
        outcome.get();
      }
      System.out.printf("%d right answers on %s%n", CLIENTS * REQUESTS, Stripes.backend());
    } finally {
      threads.shutdownNow();
      server.shutdown();
    }
  }
}
