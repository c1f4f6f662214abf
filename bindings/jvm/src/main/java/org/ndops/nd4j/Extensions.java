package org.ndops.nd4j;

/** The library's functions that NativeOps lacks, in the manner of {@link Abi}. */
final class Extensions {
  static {
    Libraries.load();
  }

  private Extensions() {}

  static native void loadPlugin(long path, boolean takeOver);

  static native int getGradientPlan(long hash, int inputs, int outputs, long words, int capacity);

  static native void writeShapeInfo(
      int rank, long dims, long strides, int type, char order, boolean isEmpty, long shapeInfo);

  static native long writeTads(
      long shapeInfo, long axes, int count, long tadShapeInfo, long offsets);
}
