package org.ndops.nd4j;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.bytedeco.javacpp.Loader;

/** Unpacks the jar's libraries into JavaCPP's cache folder, and loads them. */
final class Libraries {
  private static final String GLUE = "libndops-jni.so";

  private static boolean isLoaded;

  private Libraries() {}

  static synchronized void load() {
    if (isLoaded) {
      return;
    }
    try {
      Path folder = unpack(Loader.getCacheDir().toPath());
      try {
        loadForThisClassLoader(folder, GLUE);
      } catch (UnsatisfiedLinkError withoutCppRuntime) {
        // The machine's own runtime is preferred, because plugins are built against it.
        for (String name : List.of("spare/libgcc_s.so.1", "spare/libstdc++.so.6", GLUE)) {
          loadForThisClassLoader(folder, name);
        }
        // JavaCPP's own library has failed quietly for the same reason.
        Loader.load(Loader.class);
      }
    } catch (IOException cause) {
      throw (Error) new UnsatisfiedLinkError("ndops cannot be unpacked: " + cause).initCause(cause);
    }
    isLoaded = true;
  }

  /**
   * The JVM gives a file to one class loader only, so each further one gets a copy of the glue. All
   * the copies call the one libndops.
   */
  private static void loadForThisClassLoader(Path folder, String name) throws IOException {
    Path original = folder.resolve(name);
    Path file = original;
    for (int copies = 1; !loadUnlessTaken(file); copies++) {
      file = folder.resolve(name + ".copy" + copies);
      if (file.toFile().length() != Files.size(original)) {
        copy(name, file);
      }
    }
  }

  private static boolean loadUnlessTaken(Path file) {
    try {
      System.load(file.toString());
      return true;
    } catch (UnsatisfiedLinkError error) {
      if (String.valueOf(error.getMessage()).contains("in another classloader")) {
        return false;
      }
      throw error;
    }
  }

  /** Any number of processes may do this at once, since a file gets its name only when whole. */
  static Path unpack(Path cache) throws IOException {
    List<String> contents;
    try (InputStream input = open("contents.txt")) {
      contents = new String(input.readAllBytes(), UTF_8).lines().collect(Collectors.toList());
    }

    Path folder = cache.toAbsolutePath().resolve("ndops-" + contents.get(0));
    for (String line : contents.subList(1, contents.size())) {
      String[] sizeAndName = line.split(" ");
      Path file = folder.resolve(sizeAndName[1]);
      if (file.toFile().length() != Long.parseLong(sizeAndName[0])) {
        copy(sizeAndName[1], file);
      }
    }
    return folder;
  }

  private static void copy(String name, Path file) throws IOException {
    Path folder = Files.createDirectories(file.getParent());
    Path partial = Files.createTempFile(folder, "unpacking", null);
    try {
      try (InputStream input = open(name);
          OutputStream output = Files.newOutputStream(partial)) {
        input.transferTo(output);
      }
      partial.toFile().setReadable(true, false);
      Files.move(partial, file, ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private static InputStream open(String name) throws IOException {
    String platform = Loader.getPlatform().replace("arm64", "aarch64");
    InputStream input = Libraries.class.getResourceAsStream(platform + "/" + name);
    if (input == null) {
      throw new IOException("this jar has no " + name + " for " + platform);
    }
    return input;
  }
}
