package org.ndops.nd4j;

import java.util.Locale;

/** What a {@link Model} rounds the weights of its matrix products to. */
public enum Quantization {
  NONE,
  INT8,
  INT4;

  /** As ndops.h spells it. */
  String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}
