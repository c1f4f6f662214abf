package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4j;

class BackendTest {
  @Test
  void servesFromItsOwnLibraries() throws IOException {
    assertEquals(NdopsBackend.class, Nd4j.getBackend().getClass());
    assertEquals("ndops " + System.getProperty("ndops.version"), Nd4j.getBackend().buildInfo());

    String maps = Files.readString(Path.of("/proc/self/maps"));
    for (String foreign : List.of("libnd4jcpu", "/libdnnl.so", "/libgomp.so", "/libspdlog.so")) {
      assertFalse(maps.contains(foreign), foreign);
    }
  }

  @Test
  void unpacksOnceForManyAndMendsWhatIsDamaged(@TempDir Path cache) throws Exception {
    Callable<Path> unpack = () -> Libraries.unpack(cache);
    ExecutorService threads = Executors.newCachedThreadPool();
    for (Future<Path> folder : threads.invokeAll(Collections.nCopies(3, unpack))) {
      assertTrue(Files.exists(folder.get().resolve("libndops-jni.so")));
    }
    threads.shutdown();

    Path library = unpack.call().resolve("libndops-jni.so");
    byte[] whole = Files.readAllBytes(library);
    Files.write(library, new byte[3]);
    unpack.call();
    assertArrayEquals(whole, Files.readAllBytes(library));
    try (Stream<Path> files = Files.list(library.getParent())) {
      assertTrue(files.noneMatch(file -> file.toString().endsWith(".tmp")));
    }
  }

  @Test
  void setsTheLibrarysThreadCount() {
    Environment environment = Nd4j.getEnvironment();
    int before = environment.maxThreads();
    environment.setMaxThreads(3);
    assertEquals(3, Nd4j.getExecutioner().getEnvironmentInformation().get("omp.threads"));
    environment.setMaxThreads(before);
  }

  @Test
  void namesTheFunctionsThatItLacks() {
    Exception refusal =
        assertThrows(
            UnsupportedOperationException.class, () -> new NdopsOps().executeFlatGraph(null, null));
    assertTrue(refusal.getMessage().contains("executeFlatGraph"));
  }
}
