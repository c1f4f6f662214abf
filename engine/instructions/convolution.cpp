#include "engine/instructions/convolution.h"

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/windows/listed_window.h"

namespace sd::engine {
namespace {

/// Images as a matrix with a dense row for each pixel, if they lie so.
std::optional<blas::Matrix<const float>> pixelsOf(const NDArray& x) {
  if (x.dataType() != FLOAT32 || (x.strideAt(1) != 1 && x.sizeAt(1) > 1)) return std::nullopt;

  blas::Matrix<const float> pixels = {x.data<float>(), 1, x.sizeAt(1), x.sizeAt(1)};
  for (int axis = x.rankOf() - 1; axis >= 0; --axis) {
    if (axis == 1 || x.sizeAt(axis) == 1) continue;

    if (pixels.rows == 1) pixels.rowStride = x.strideAt(axis);
    if (x.strideAt(axis) != pixels.rowStride * pixels.rows) return std::nullopt;
    pixels.rows *= x.sizeAt(axis);
  }
  return pixels.rowStride >= pixels.columns ? std::optional(pixels) : std::nullopt;
}

}  // namespace

class Convolution::Form final : public Constant::Store {
 public:
  explicit Form(const blas::FilterSource& source) : filter_(blas::packFilter(source)) {}

  const blas::Filter& filter() const { return *filter_; }
  void read(LongType first, const NDArray& rows) const override { filter_->unpack(first, rows); }

 private:
  std::shared_ptr<const blas::Filter> filter_;
};

Convolution::Convolution(const Constant& w, blas::FilterKind kind, std::vector<LongType> arguments,
                         DataType type)
    : weightDims_(w.shape().dims()),
      arguments_(std::move(arguments)),
      isTransposed_(kind == blas::FilterKind::Transposed),
      type_(type) {
  const LongType groups = arguments_.empty() ? 1 : arguments_[0];
  const std::string key =
      "filter " + std::to_string(static_cast<int>(kind)) + " in groups " + std::to_string(groups);
  form_ = w.packed<Form>(key, [&] {
    const auto rows = [&](LongType first, LongType count) { return w.rows(first, count); };
    return std::make_shared<const Form>(blas::FilterSource{w.shape(), groups, kind, rows});
  });
}

Layer::Result Convolution::resultFor(std::span<const Input> inputs, Session& /*session*/) const {
  const NDArray& x = inputs[0].tensor();
  require(x.dataType() == type_, "x must be {} like w, got {}", type_, x.dataType());
  const kernels::ListedConvolution listed(x.dims(), weightDims_, arguments_, isTransposed_);

  if (inputs.size() > 1) {
    const NDArray& bias = inputs[1].tensor();
    require(bias.dims() == DimSpan{listed.outputDims[1]}, "bias must have shape [{}], got {}",
            listed.outputDims[1], bias.dims());
    require(bias.dataType() == type_, "bias must be {} like x, got {}", type_, bias.dataType());
  }
  return {type_, listed.outputDims, 1};
}

void Convolution::compute(std::span<const Input> inputs, const NDArray& y,
                          blas::Epilogue epilogue) const {
  const NDArray& x = inputs[0].tensor();
  NDArray copy;
  std::optional<blas::Matrix<const float>> pixels = pixelsOf(x);
  if (!pixels) {
    copy = Result{FLOAT32, x.dims(), 1}.allocate();
    kernels::copy(x, copy);
    pixels = {copy.data<float>(), x.lengthOf() / x.sizeAt(1), x.sizeAt(1), x.sizeAt(1)};
  }

  const NDArray bias =
      inputs.size() > 1 ? kernels::contiguous(inputs[1].tensor(), FLOAT32) : NDArray();
  const LongType channels = y.sizeAt(1);
  form_->filter().apply(
      {.window =
           kernels::ListedConvolution(x.dims(), weightDims_, arguments_, isTransposed_).window,
       .images = x.sizeAt(0),
       .x = *pixels,
       .bias = inputs.size() > 1 ? bias.data<float>() : nullptr,
       .y = {y.data<float>(), y.lengthOf() / channels, channels, channels},
       .epilogue = epilogue});
}

}  // namespace sd::engine
