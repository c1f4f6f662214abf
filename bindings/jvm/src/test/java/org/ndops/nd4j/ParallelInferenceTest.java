package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.parallelism.ParallelInference;
import org.deeplearning4j.parallelism.inference.InferenceMode;
import org.junit.jupiter.api.Test;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class ParallelInferenceTest {
  private static final int CLIENTS = 16;
  private static final int REQUESTS = 10_000;

  /** The smaller the network, the likelier that a worker overtakes a client. */
  @Test
  void answersEveryClientOfABatch() throws Exception {
    var layer = new OutputLayer.Builder().nIn(4).nOut(2).build();
    var network =
        new MultiLayerNetwork(
            new NeuralNetConfiguration.Builder().seed(1).list().layer(layer).build());
    network.init();
    INDArray input = Nd4j.ones(1, 4);
    INDArray expected = network.output(input);

    ParallelInference server =
        new ParallelInference.Builder(network)
            .inferenceMode(InferenceMode.BATCHED)
            .workers(4)
            .build();
    Callable<INDArray> client =
        () -> {
          for (int k = 1; k < REQUESTS; k++) {
            server.output(input);
          }
          return server.output(input);
        };

    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      for (Future<INDArray> answer :
          threads.invokeAll(Collections.nCopies(CLIENTS, client), 3, TimeUnit.MINUTES)) {
        assertFalse(answer.isCancelled(), "a client never got its answer");
        assertEquals(expected, answer.get());
      }
    } finally {
      threads.shutdownNow();
      server.shutdown();
    }
  }
}
