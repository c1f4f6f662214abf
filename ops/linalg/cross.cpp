#include "kernels/moving/dense.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

void requireTriples(const NDArray& a, const NDArray& b) {
  requireOneType(a, b);
  requireShapeLike("b", b, "a", a);
  require(a.rankOf() > 0 && a.sizeAt(-1) == 3, "the last axis must have length 3, got shape {}",
          a.dims());
}

void crossTriples(const NDArray& a, const NDArray& b, const NDArray& z) {
  const DataType type = isFloat(a.dataType()) ? computeType(a.dataType()) : INT64;
  const NDArray left = kernels::contiguous(a, type);
  const NDArray right = kernels::contiguous(b, type);
  const kernels::DenseOutput result(z, type);

  dispatch<TypeList<float, double, LongType>>(type, [&]<class T>() {
    // The two products of nearly parallel vectors cancel.
    using Wide = std::conditional_t<std::is_integral_v<T>, T, double>;
    const T* x = left.data<T>();
    const T* y = right.data<T>();
    T* out = result.data<T>();

    parallel_for(z.lengthOf() / 3, grainFor(8), [&](LongType begin, LongType end) {
      for (LongType k = 3 * begin; k < 3 * end; k += 3) {
        const auto area = [&](int i, int j) {
          return static_cast<T>(Wide{x[k + i]} * y[k + j] - Wide{x[k + j]} * y[k + i]);
        };
        out[k] = area(1, 2);
        out[k + 1] = area(2, 0);
        out[k + 2] = area(0, 1);
      }
    });
  });
  result.commit();
}

}  // namespace

OP_IMPL(cross, 2, 1, false) {
  requireTriples(block.input(0), block.input(1));
  crossTriples(block.input(0), block.input(1), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(cross) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(cross) {
  op.summary("The cross products of the 3-vectors along the last axis.");
  op.input("a").operand().shaped("[..., 3]").input("b").operand().shaped("like a").output("z");
  op.promotes(OpFacts::Promotion::Always).gradient("cross_bp").tensorflow("Cross");
}

OP_IMPL(cross_bp, 3, 2, false) {
  const NDArray& a = block.input(0);
  const NDArray& b = block.input(1);
  const NDArray& g = block.input(2);
  requireTriples(a, b);
  linalg::requireGradient(g, a.shape());

  crossTriples(b, g, block.output(0));
  crossTriples(g, a, block.output(1));
  return Status::OK;
}

DECLARE_TYPES(cross_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(cross_bp) {
  op.summary("The gradients of cross.");
  op.input("a").input("b").input("grad").output("grad_a").output("grad_b");
}

}  // namespace sd::ops
