#include "engine/instructions/byte_product.h"

#include "blas/integer/byte_product.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

/// Throws if a and its zero point do not fit the weights.
Dims dimsOfByteProduct(std::span<const Input> inputs, const blas::BytePanels& b) {
  const NDArray& a = inputs[0].tensor();
  const NDArray& zeroPoint = inputs[1].tensor();
  require(a.dataType() == UINT8 || a.dataType() == INT8, "a must be int8 or uint8, got {}",
          a.dataType());
  require(a.rankOf() > 0 && a.sizeAt(-1) == b.inputs(),
          "the shapes {} and [{}, {}] cannot be multiplied", a.dims(), b.inputs(), b.outputs());
  require(
      zeroPoint.isEmpty() || (zeroPoint.lengthOf() == 1 && zeroPoint.dataType() == a.dataType()),
      "a_zero_point must be one number of a's dtype {}", a.dataType());

  Dims dims = a.dims();
  dims.back() = b.outputs();
  return dims;
}

/// Calls `multiply(factors, matrix)`, where the matrix is all of y.
template <class T, class Multiply>
void withByteFactors(std::span<const Input> inputs, const ByteWeights& weights, const NDArray& y,
                     const Multiply& multiply) {
  const blas::BytePanels& b = weights.matrix->panels();
  const NDArray& given = inputs[1].tensor();
  const std::int32_t zeroPoint = given.isEmpty() ? 0 : given.e<std::int32_t>(0);
  const LongType rows = y.lengthOf() / b.outputs();

  const NDArray a = views::reshape(inputs[0].tensor(), {rows, b.inputs()});
  multiply(blas::ByteFactors{a, b, {&zeroPoint, 1}, weights.zeroPoints},
           blas::Matrix<T>{y.data<T>(), rows, b.outputs(), b.outputs()});
}

}  // namespace

std::shared_ptr<const ByteMatrixForm> ByteMatrixForm::of(const Constant& matrix) {
  return matrix.packed<ByteMatrixForm>("byte matrix", [&] {
    const auto rows = [&](LongType first, LongType count) { return matrix.rows(first, count); };
    return std::make_shared<const ByteMatrixForm>(blas::WeightSource{matrix.shape(), false, rows});
  });
}

void ByteMatrixForm::read(LongType first, const NDArray& rows) const {
  const kernels::Extent extent = {rows.sizeAt(0), panels_.outputs()};
  panels_.unpack({first, extent.rows, 0, extent.columns},
                 kernels::densePlane(rows.bytes(), rows.dataType(), extent));
}

void IntegerProduct::run(Operands operands, Session& /*session*/) const {
  NDArray y = NDArray::uninitialized(
      Shape(INT32, dimsOfByteProduct(operands.inputs, weights_.matrix->panels())));
  if (!y.isEmpty()) {
    withByteFactors<std::int32_t>(operands.inputs, weights_, y, [](const auto& factors, auto sums) {
      blas::multiplyBytes(factors, sums);
    });
  }
  operands.outputs[0] = std::move(y);
}

Layer::Result ScaledIntegerProduct::resultFor(std::span<const Input> inputs,
                                              Session& /*session*/) const {
  const Dims dims = dimsOfByteProduct(inputs, weights_.matrix->panels());
  return {FLOAT32, dims, dims.size() - 1};
}

void ScaledIntegerProduct::compute(std::span<const Input> inputs, const NDArray& y,
                                   blas::Epilogue epilogue) const {
  const blas::SumScales scales = {inputs[2].tensor().e<float>(0), scales_.data(), bias_.data()};
  withByteFactors<float>(inputs, weights_, y, [&](const auto& factors, auto result) {
    blas::multiplyBytes(factors, scales, result, epilogue);
  });
}

}  // namespace sd::engine
