package org.ndops.nd4j;

import org.bytedeco.javacpp.LongPointer;
import org.bytedeco.javacpp.indexer.LongIndexer;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;

/** Reads the shapeInfos that the library hands out. */
final class Shapes {
  private static final int MOST_WORDS = wordCount(32);

  private Shapes() {}

  static int wordCount(int rank) {
    return 2 * rank + 4;
  }

  static LongShapeDescriptor at(long address) {
    LongIndexer words =
        LongIndexer.create(new LongPointer(Addresses.pointerTo(address, MOST_WORDS)));
    int rank = (int) words.get(0);
    long[] dims = new long[rank];
    long[] strides = new long[rank];
    words.get(1, dims);
    words.get(1 + rank, strides);

    long extras = words.get(2L * rank + 1);
    long ews = words.get(2L * rank + 2);
    return new LongShapeDescriptor(dims, strides, 0, ews, (char) words.get(2L * rank + 3), extras);
  }
}
