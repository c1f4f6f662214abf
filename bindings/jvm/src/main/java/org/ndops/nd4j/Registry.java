package org.ndops.nd4j;

import java.lang.ref.Reference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;

/** The library's ops by name, including those of plugins that were loaded a moment ago. */
final class Registry {
  /** The library gives its listing a new address whenever that changes. */
  private static final class Listing {
    final long address;
    final Map<String, CustomOpDescriptor> ops;

    Listing(long address, Map<String, CustomOpDescriptor> ops) {
      this.address = address;
      this.ops = ops;
    }
  }

  private static volatile Listing listing = new Listing(0, Map.of());

  private Registry() {}

  static Map<String, CustomOpDescriptor> ops() {
    long address = Abi.getAllCustomOps();
    Listing known = listing;
    if (known.address != address) {
      known = new Listing(address, parse(Addresses.textAt(address)));
      listing = known;
    }
    return known.ops;
  }

  /** One of the names of an op that is there. */
  static String nameOf(long hash) {
    return ops().entrySet().stream()
        .filter(op -> op.getValue().getHash() == hash)
        .findAny()
        .orElseThrow()
        .getKey();
  }

  /** Each record is name:hash:inputs:outputs:inPlace:floats:integers. */
  private static Map<String, CustomOpDescriptor> parse(String text) {
    Map<String, CustomOpDescriptor> ops = new HashMap<>();
    for (String line : text.split(";")) {
      String[] fields = line.split(":");
      ops.put(
          fields[0],
          CustomOpDescriptor.builder()
              .hash(Long.parseLong(fields[1]))
              .numInputs(Integer.parseInt(fields[2]))
              .numOutputs(Integer.parseInt(fields[3]))
              .allowsInplace(fields[4].equals("1"))
              .numTArgs(Integer.parseInt(fields[5]))
              .numIArgs(Integer.parseInt(fields[6]))
              .build());
    }
    return ops;
  }

  static void load(Path plugin, boolean takeOver) {
    Pointer path = Addresses.copyOf(plugin.toAbsolutePath().toString());
    Extensions.loadPlugin(path.address(), takeOver);
    Reference.reachabilityFence(path);
  }
}
