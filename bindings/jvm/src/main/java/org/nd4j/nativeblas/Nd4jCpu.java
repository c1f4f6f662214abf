package org.nd4j.nativeblas;

/**
 * Deeplearning4j looks for this class by name, and gives convolution and normalisation layers their
 * fused ops only if it is there. The stock backend has moved it to another package.
 */
public final class Nd4jCpu {
  private Nd4jCpu() {}

  /** The one question that the layers ask. */
  public static final class Environment {
    private static final Environment INSTANCE = new Environment();

    private Environment() {}

    public static Environment getInstance() {
      return INSTANCE;
    }

    public boolean isUseMKLDNN() {
      return true;
    }
  }
}
