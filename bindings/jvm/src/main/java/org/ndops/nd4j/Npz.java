package org.ndops.nd4j;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;

/** The images in one of NumPy's .npz archives. It is a pointer, to pass as NativeOps's "map". */
final class Npz extends Pointer {
  private final List<String> names = new ArrayList<>();
  private final List<BytePointer> images = new ArrayList<>();

  Npz(Path file) {
    try (ZipFile archive = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(archive.entries())) {
        try (InputStream input = archive.getInputStream(entry)) {
          // One byte at least, since a pointer without a limit is trusted.
          byte[] bytes = input.readAllBytes();
          images.add(new BytePointer(bytes.length > 0 ? bytes : new byte[1]));
        }
        names.add(entry.getName().replaceFirst("\\.npy$", ""));
      }
    } catch (IOException cause) {
      throw new UncheckedIOException("cannot read " + file, cause);
    }
    // No address is needed, but callers take 0 for a failure.
    address = -1;
  }

  int size() {
    return names.size();
  }

  String name(int index) {
    return names.get(index);
  }

  BytePointer image(int index) {
    return images.get(index);
  }

  @Override
  public void close() {
    images.forEach(Pointer::close);
    images.clear();
    names.clear();
  }
}
