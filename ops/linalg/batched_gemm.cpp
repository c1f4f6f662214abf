#include <algorithm>

#include "blas/product.h"
#include "kernels/moving/dense.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// BLAS's flags and leading dimensions describe memory, which an array's own strides do here. They
/// only have to be those of dense matrices, or m, n and k, which ND4J sends.
struct GemmBatch {
  explicit GemmBatch(const Context& block)
      : m(block.intArg(2)), n(block.intArg(3)), k(block.intArg(4)), count(block.intArg(8)) {
    require(std::min({m, n, k, count}) > 0,
            "m, n, k and batch_size must be positive, got {}, {}, {} and {}", m, n, k, count);
    require(count < block.width() && block.width() == 2 * count + 2,
            "{} inputs are not alpha, beta and twice {} matrices", block.width(), count);

    const bool transposesA = isTransposed(block.intArg(0));
    const bool transposesB = isTransposed(block.intArg(1));
    if (block.intArg(5) == m && block.intArg(6) == n && block.intArg(7) == k) return;

    requireDense("lda", block.intArg(5), transposesA, m, k);
    requireDense("ldb", block.intArg(6), transposesB, k, n);
    requireDense("ldc", block.intArg(7), false, m, n);
  }

  LongType m;
  LongType n;
  LongType k;
  LongType count;

 private:
  static bool isTransposed(LongType flag) {
    require(flag == 0 || flag == 1 || flag == 111 || flag == 112,
            "a transpose flag must be 0, 1, 111 or 112, got {}", flag);
    return flag == 1 || flag == 112;
  }

  static void requireDense(std::string_view name, LongType stride, bool isRowMajor, LongType rows,
                           LongType columns) {
    if (isRowMajor) std::swap(rows, columns);
    require(stride == rows || columns == 1, "{} must be {}, got {}", name, rows, stride);
  }
};

}  // namespace

CUSTOM_OP_IMPL(batched_gemm, -1, -1, false, 0, 9) {
  const GemmBatch batch(block);
  const NDArray alphas = kernels::contiguous(block.input(0), DOUBLE);
  const NDArray betas = kernels::contiguous(block.input(1), DOUBLE);
  const int count = static_cast<int>(batch.count);

  // With fewer products than threads, the threads share each one.
  const LongType cost = std::min(batch.m * batch.n, kGrain) * batch.k / 16 + 256;
  const LongType grain = count < threadCount() ? count : grainFor(cost);
  parallel_for(count, grain, [&](LongType begin, LongType end) {
    for (int p = static_cast<int>(begin); p < end; ++p) {
      blas::multiply(block.input(2 + p), block.input(2 + count + p), block.output(p),
                     alphas.data<double>()[p], linalg::betaFor(block, p, betas.data<double>()[p]));
    }
  });
  return Status::OK;
}

DECLARE_SHAPE_FN(batched_gemm) {
  const GemmBatch batch(block);
  const NDArray& alpha = block.input(0);

  for (int index = 0; index < block.width(); ++index) {
    const NDArray& input = block.input(index);
    requireOneType(alpha, input);
    if (index < 2) {
      require(input.lengthOf() == batch.count, "alpha and beta need {} elements, got shape {}",
              batch.count, input.dims());
    } else {
      const Dims dims = index < 2 + batch.count ? Dims{batch.m, batch.k} : Dims{batch.k, batch.n};
      require(input.dims() == dims, "input {} must have shape {}, got {}", index, dims,
              input.dims());
    }
  }

  ShapeList* shapes = block.outputShapes();
  for (LongType p = 0; p < batch.count; ++p) {
    shapes->push_back(Shape(alpha.dataType(), {batch.m, batch.n}, 'f'));
  }
  return shapes;
}

DECLARE_TYPES(batched_gemm) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(batched_gemm) {
  op.summary("c = alpha a b + beta c for separate matrices: first all the a, then all the b.");
  op.input("alpha").shaped("batch_size elements").input("beta").shaped("batch_size elements");
  op.inputs("matrices").shaped("each a [m, k], each b [k, n]").outputs("c").shaped("[m, n]");
  for (const char* name : {"transpose_a", "transpose_b"}) {
    op.intArg(name).about("0, 1, 111 or 112, as in BLAS; only checked");
  }
  op.intArg("m").intArg("n").intArg("k");
  for (const char* name : {"lda", "ldb", "ldc"}) op.intArg(name).about("as in BLAS; only checked");
  op.intArg("batch_size");
}

}  // namespace sd::ops
