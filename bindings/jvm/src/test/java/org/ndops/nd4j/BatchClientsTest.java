package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Observable;
import org.junit.jupiter.api.Test;

@SuppressWarnings("deprecation") // A batch is a java.util.Observable.
class BatchClientsTest {
  private static final Duration MOMENT = Duration.ofMillis(20);

  /** Has one input, and counts how often it is asked for its subscribers. */
  public static final class Batch extends Observable {
    int looks;

    public int getCounter() {
      return 1;
    }

    @Override
    public synchronized int countObservers() {
      looks++;
      return super.countObservers();
    }
  }

  private static final class Provider {
    final Batch currentObservable = new Batch();
  }

  /** Has the fields that are read in ParallelInference. */
  private static final class Server {
    final Provider provider = new Provider();

    final class Worker {
      Batch batch() {
        return provider.currentObservable;
      }
    }
  }

  @Test
  void aClientThatNeverSubscribesIsWaitedForOnce() {
    Server.Worker worker = new Server().new Worker();
    BatchClients clients = BatchClients.servedBy(worker, MOMENT);
    assertTrue(clients.await());
    assertTrue(worker.batch().looks > 0);

    worker.batch().looks = 0;
    assertTrue(clients.await());
    assertEquals(0, worker.batch().looks);
  }

  @Test
  void stepsAsideForAWorkerOfAnotherBuild() {
    assertNull(BatchClients.servedBy(new Object(), MOMENT));
  }
}
