package org.ndops.nd4j;

import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.Pointer;

/** Native copies of a call's texts and lists, by address, which last until it is closed. */
final class NativeLists implements AutoCloseable {
  private final List<Pointer> kept = new ArrayList<>();

  /** The texts of a list that ends with NULL. */
  static List<String> textsAt(long address) {
    List<String> texts = new ArrayList<>();
    for (long text : entriesAt(address)) {
      texts.add(Addresses.textAt(text));
    }
    return texts;
  }

  static List<Long> entriesAt(long address) {
    List<Long> entries = new ArrayList<>();
    while (true) {
      long entry = Addresses.wordsAt(address + (long) Long.BYTES * entries.size(), 1)[0];
      if (entry == 0) {
        return entries;
      }
      entries.add(entry);
    }
  }

  long text(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new IllegalArgumentException("the name '" + text + "' holds a NUL");
    }
    return keep(Addresses.copyOf(text));
  }

  long path(Path file) {
    return text(file.toAbsolutePath().toFile().getPath());
  }

  long texts(String... texts) {
    return words(Arrays.stream(texts).mapToLong(this::text).toArray());
  }

  long words(long... words) {
    return words.length == 0 ? 0 : keep(new LongPointer(words));
  }

  long ints(int[] ints) {
    return ints.length == 0 ? 0 : keep(new IntPointer(ints));
  }

  long bytes(byte[] bytes) {
    return bytes.length == 0 ? 0 : keep(new BytePointer(bytes));
  }

  @Override
  public void close() {
    kept.forEach(Pointer::close);
    Reference.reachabilityFence(kept);
  }

  private long keep(Pointer pointer) {
    kept.add(pointer);
    return pointer.address();
  }
}
