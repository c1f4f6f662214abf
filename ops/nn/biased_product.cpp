#include "ops/nn/biased_product.h"

#include "blas/finished_product.h"
#include "formulas/activations.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/chain.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/convert.h"
#include "ndops/views.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

using kernels::Chain;

Chain biasChain(bool rectifies) {
  using enum Chain::Source::Kind;

  std::vector<Chain::Link> links = {{&formula::add, {{Operand, 0}, {Operand, 1}}, {}}};
  if (rectifies) links.push_back({&formula::relu, {{Link, 0}}, {0}});
  return {std::move(links), {}};
}

kernels::Plane planeOfMatrix(const NDArray& matrix) {
  const LongType width = matrix.sizeOfT();
  return {matrix.bytes(), matrix.dataType(), matrix.strideAt(0) * width,
          matrix.strideAt(1) * width};
}

void multiplyAndRun(const Chain& chain, const NDArray& x, const NDArray& w, const NDArray& b,
                    const NDArray& y) {
  // Transposing each block of the product costs less than transposing the factors.
  const DataType type = computeType(y.dataType());
  const bool isDense = y.dataType() == type && y.ordering() == 'c' && y.shape().isContiguous();
  const NDArray product = isDense ? y.view() : NDArray::uninitialized(Shape(type, y.dims()));
  const NDArray bias = views::broadcast(convertedTo(type, b), y.dims());

  const kernels::Plane sums =
      kernels::densePlane(product.bytes(), type, {y.sizeAt(0), y.sizeAt(1)});
  const kernels::Plane biases = planeOfMatrix(bias);
  const kernels::Plane results = isDense ? sums : planeOfMatrix(y);
  const Chain::Bound bound(chain, type);

  blas::multiplyAndFinish(x, w, product, [&](const blas::Rectangle& block) {
    const kernels::Plane operands[] = {sums.from(block.top, block.left),
                                       biases.from(block.top, block.left)};
    const kernels::Extent extent = {block.rows, block.columns};
    bound.run(operands, operands[0], extent);
    if (!isDense) kernels::convert(operands[0], results.from(block.top, block.left), extent);
  });
}

}  // namespace

void multiplyAndAddBias(const NDArray& x, const NDArray& w, const NDArray& b, const NDArray& y,
                        std::optional<double> cutoff) {
  if (y.isEmpty()) return;

  // Making a chain takes as long as a small layer, so an unusual cutoff gets a pass of its own.
  static const auto* plain = new Chain(biasChain(false));
  static const auto* rectified = new Chain(biasChain(true));
  multiplyAndRun(cutoff == 0 ? *rectified : *plain, x, w, b, y);
  if (cutoff && *cutoff != 0) kernels::map(formula::relu, {y}, {y}, {*cutoff});
}

}  // namespace sd::ops
