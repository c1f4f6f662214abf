package org.ndops.nd4j;

import java.util.ArrayList;
import java.util.List;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.factory.Nd4j;

/**
 * The call of batched_gemm that ND4J's batchMmul stands for. To batchMmul the flags mean
 * transposes, while to the op they describe memory. Outside SameDiff, it also leaves out alpha and
 * beta.
 */
final class ProductBatch {
  private static final int INTEGER_COUNT = 9;

  private final List<INDArray> inputs = new ArrayList<>();
  private final int count;

  ProductBatch(List<INDArray> sent, long[] integers) {
    count = integers.length < INTEGER_COUNT ? 0 : (int) integers[INTEGER_COUNT - 1];
    int first = sent.size() - 2 * count;
    if (count < 1 || (first != 0 && first != 2)) {
      throw new ND4JIllegalStateException(
          "batchMmul has " + sent.size() + " inputs for " + count + " products");
    }

    INDArray ones = Nd4j.ones(sent.get(first).dataType(), count);
    inputs.add(first == 0 ? ones : sent.get(0).castTo(ones.dataType()));
    inputs.add(first == 0 ? ones.like() : sent.get(1).castTo(ones.dataType()));
    for (int k = 0; k < 2 * count; k++) {
      INDArray matrix = sent.get(first + k);
      inputs.add(integers[k / count] == 0 ? matrix : matrix.transpose());
    }
  }

  List<INDArray> inputs() {
    return inputs;
  }

  long[] integers() {
    long m = inputs.get(2).size(0);
    long k = inputs.get(2).size(1);
    long n = inputs.get(2 + count).size(1);
    return new long[] {0, 0, m, n, k, m, k, m, count};
  }
}
