package org.ndops.nd4j;

import org.nd4j.linalg.api.buffer.DataType;

/** The models of ndops.h, in the manner of {@link Abi}. A structure comes as a list of words. */
final class ModelCalls {
  static final int ABSENT = 0;
  static final int TENSOR = 1;
  static final int SEQUENCE = 2;

  private static final int UTF8 = 50;

  static {
    Libraries.load();
  }

  private ModelCalls() {}

  /** ND4J does not know the code of strings. */
  static DataType dataTypeOf(long code) {
    return code == UTF8 ? DataType.UTF8 : DataType.fromInt((int) code);
  }

  static native long load(long path, String quantize);

  static native long fromBytes(byte[] file, String quantize);

  static native void freeModel(long model);

  /** The fields of an ndops_port, or null after the last. */
  static native long[] port(long model, boolean isInput, int index);

  /** Keys and values in turn, and 0 after the last. */
  static native long metadata(long model, int index);

  static native long wrap(long data, int dtype, long shapeInfo);

  /** Copies the buffer of a {@link Strings}. */
  static native long fromStrings(long image, long count, long shapeInfo);

  static native long share(long array);

  static native void freeArray(long array);

  /** The array's data, dtype, rank, shape and strides. */
  static native long[] array(long array);

  static native byte[] string(long array, long index);

  /**
   * The names are the inputs' and then the outputs', each ending with a NUL. The words are each
   * input's kind, the number of its arrays, and those.
   */
  static native long run(long model, byte[] names, long[] words, int inputCount, int outputCount);

  /** The fields of an ndops_value, or null after the last. */
  static native long[] result(long results, int index);

  static native void freeResults(long results);
}
