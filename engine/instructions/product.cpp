#include "engine/instructions/product.h"

#include "blas/integer/quantised_weights.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

/// With all axes but the last as its rows, which are dense.
NDArray floatMatrixOf(const NDArray& x) {
  const Dims dims = {x.lengthOf() / x.sizeAt(-1), x.sizeAt(-1)};
  std::optional<NDArray> view = views::tryReshape(x, dims);
  if (view && x.dataType() == FLOAT32 && view->strideAt(1) == 1) return std::move(*view);
  return kernels::contiguous(x, FLOAT32).view(Shape(FLOAT32, dims));
}

}  // namespace

std::shared_ptr<const MatrixForm> MatrixForm::of(const Constant& matrix, bool areOutputsFirst,
                                                 Quantization quantization) {
  return matrix.packed<MatrixForm>(areOutputsFirst ? "outputs first" : "inputs first", [&] {
    const auto rows = [&](LongType first, LongType count) { return matrix.rows(first, count); };
    const blas::WeightSource source = {matrix.shape(), areOutputsFirst, rows};
    const int bits = quantization == Quantization::Int4 ? 4 : 8;
    return std::make_shared<const MatrixForm>(
        quantization == Quantization::None
            ? blas::packWeights(source)
            : std::make_shared<const blas::QuantisedWeights>(source, bits),
        areOutputsFirst);
  });
}

void MatrixForm::read(LongType first, const NDArray& rows) const {
  const LongType count = rows.sizeAt(0);
  const kernels::Plane plane =
      kernels::densePlane(rows.bytes(), rows.dataType(), {count, rows.lengthOf() / count});
  if (areOutputsFirst_) {
    weights_->unpack({0, weights_->inputs(), first, count}, plane.transposed());
  } else {
    weights_->unpack({first, count, 0, weights_->outputs()}, plane);
  }
}

Layer::Result Product::resultFor(std::span<const Input> inputs, Session& /*session*/) const {
  const NDArray& x = inputs[0].tensor();
  const blas::Weights& w = matrix_->weights();
  require(x.dataType() == type_, "x must be {} like the weights, got {}", type_, x.dataType());
  require(x.rankOf() > 0 && x.sizeAt(-1) == w.inputs(),
          "x of shape {} does not fit weights of {} inputs and {} outputs", x.dims(), w.inputs(),
          w.outputs());

  Result result = {type_, x.dims(), x.rankOf() - 1};
  result.dims.back() = w.outputs();
  return result;
}

void Product::compute(std::span<const Input> inputs, const NDArray& y,
                      blas::Epilogue epilogue) const {
  const blas::Weights& w = matrix_->weights();
  const NDArray x = floatMatrixOf(inputs[0].tensor());
  const NDArray bias =
      inputs.size() > 1 ? kernels::contiguous(inputs[1].tensor(), FLOAT32) : NDArray();
  require(inputs.size() == 1 || bias.dims() == DimSpan{w.outputs()},
          "the bias must have shape [{}], got {}", w.outputs(), bias.dims());

  w.multiply({x.data<float>(), x.sizeAt(0), w.inputs(), x.strideAt(0)},
             inputs.size() > 1 ? bias.data<float>() : nullptr,
             {y.data<float>(), x.sizeAt(0), w.outputs(), w.outputs()}, epilogue);
}

}  // namespace sd::engine
