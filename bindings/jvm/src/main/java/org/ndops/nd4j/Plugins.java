package org.ndops.nd4j;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * Loads shared libraries of ops. Their ops then run through {@code DynamicCustomOp.builder(name)},
 * and in SameDiff through {@link PluginOp}.
 */
public final class Plugins {
  private Plugins() {}

  /** Throws, and registers none of the plugin's ops, if one of their names is taken. */
  public static void load(Path plugin) {
    load(plugin, false);
  }

  /** With {@code takeOver}, the plugin's ops replace those that have their names. */
  public static synchronized void load(Path plugin, boolean takeOver) {
    Set<String> before = Registry.ops().keySet();
    Registry.load(plugin, takeOver);

    Set<String> added = new HashSet<>(Registry.ops().keySet());
    added.removeAll(before);
    added.forEach(PluginOp::makeKnown);
  }
}
