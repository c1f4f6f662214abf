package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.eigen.Eigen;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4j;

class BackendTest {
  @Test
  void servesFromItsOwnLibraries() throws IOException {
    assertEquals(NdopsBackend.class, Nd4j.getBackend().getClass());
    assertEquals("ndops " + System.getProperty("ndops.version"), Nd4j.getBackend().buildInfo());

    String maps = Files.readString(Path.of("/proc/self/maps"));
    for (String foreign : List.of("libnd4jcpu", "/libgomp.so", "/libspdlog.so")) {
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

  @Test
  void servesASecondClassLoader() throws Exception {
    Nd4j.ones(1);
    List<URL> jars = new ArrayList<>();
    for (String jar : System.getProperty("java.class.path").split(File.pathSeparator)) {
      jars.add(new File(jar).toURI().toURL());
    }
    ClassLoader second =
        new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());

    var sum =
        new FutureTask<>(
            () -> {
              Class<?> nd4j = second.loadClass(Nd4j.class.getName());
              Object ones = nd4j.getMethod("ones", long[].class).invoke(null, new long[] {5});
              return second.loadClass(INDArray.class.getName()).getMethod("sumNumber").invoke(ones);
            });
    Thread thread = new Thread(sum);
    thread.setContextClassLoader(second);
    thread.start();
    assertEquals(5.0, sum.get());
  }

  /** These run in JavaCPP's OpenBLAS. */
  @Test
  void blasAndLapackWrappersWork() {
    INDArray vector = Nd4j.createFromArray(1f, -7f, 2f);
    assertEquals(1, Nd4j.getBlasWrapper().iamax(vector));
    assertEquals(54, Nd4j.getBlasWrapper().dot(vector, vector));

    INDArray symmetric = Nd4j.createFromArray(new double[][] {{2, 1}, {1, 2}});
    assertArrayEquals(
        new double[] {1, 3},
        Eigen.symmetricGeneralizedEigenvalues(symmetric).toDoubleVector(),
        1e-12);
  }
}
