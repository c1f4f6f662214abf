#include "engine/instructions/byte_layers.h"

#include <algorithm>

#include "arrays/axis_order.h"
#include "kernels/moving/plane.h"
#include "kernels/windows/listed_window.h"

namespace sd::engine {
namespace {

using kernels::Plane;
using kernels::SumRows;

NDArray allocate(const Layer::Result& result, DataType type) {
  return newArrayInOrder(type, result.dims, result.axisOrder());
}

/// `array` lies as a layer's result does.
Plane matrixOf(const NDArray& array, const Layer::Result& result) {
  return kernels::densePlane(array.bytes(), array.dataType(), {1, result.dims[result.channelAxis]});
}

bool liesLike(const NDArray& array, const Layer::Result& result) {
  return array.dims() == result.dims &&
         views::permute(array, result.axisOrder()).shape().isContiguous();
}

int zeroPointAmong(std::span<const Input> inputs) {
  if (inputs[1].isAbsent() || inputs[1].tensor().isEmpty()) return 0;

  const NDArray& zeroPoint = inputs[1].tensor();
  require(zeroPoint.dataType() == inputs[0].tensor().dataType(),
          "the zero point must be {} like its array, got {}", inputs[0].tensor().dataType(),
          zeroPoint.dataType());
  require(zeroPoint.lengthOf() == 1, "the zero point of x must be one number, got shape {}",
          zeroPoint.dims());
  return zeroPoint.e<int>(0);
}

}  // namespace

class ByteSums::Form final : public Constant::Store {
 public:
  struct Use {
    bool areOutputsFirst;
    LongType groups;
    bool hasUnitSteps;
    std::span<const int> zeroPoints;
  };

  static std::shared_ptr<const Form> of(const Constant& w, const Use& use) {
    std::string key = "byte filters " + std::to_string(use.groups);
    key.append({static_cast<char>(use.areOutputsFirst), static_cast<char>(use.hasUnitSteps)});
    for (const int zeroPoint : use.zeroPoints) key.push_back(static_cast<char>(zeroPoint));
    return w.packed<Form>(key, [&] { return std::make_shared<const Form>(w, use); });
  }

  Form(const Constant& w, const Use& use) : areOutputsFirst_(use.areOutputsFirst) {
    const NDArray turned =
        areOutputsFirst_ ? NDArray() : views::permute(w.rows(0, w.shape().dims()[0]), Dims{1, 0});
    const auto rows = [&](LongType first, LongType count) {
      return areOutputsFirst_ ? w.rows(first, count) : views::slice(turned, 0, first, count);
    };
    filters_ = blas::packFilters({.shape = areOutputsFirst_ ? w.shape() : turned.shape(),
                                  .groups = use.groups,
                                  .zeroPoints = use.zeroPoints,
                                  .hasUnitSteps = use.hasUnitSteps,
                                  .lifetime = blas::Lifetime::Lasting,
                                  .rows = rows});
  }

  void read(LongType first, const NDArray& rows) const override {
    const LongType count = rows.sizeAt(0);
    const LongType length = rows.lengthOf() / count;
    const Plane plane = kernels::densePlane(rows.bytes(), rows.dataType(), {count, length});
    if (areOutputsFirst_) {
      filters_->unpack({first, count, 0, length}, plane);
    } else {
      filters_->unpack({0, length, first, count}, plane.transposed());
    }
  }

  const blas::ByteFilters& filters() const { return *filters_; }

 private:
  bool areOutputsFirst_;
  std::shared_ptr<const blas::ByteFilters> filters_;
};

ByteSums ByteSums::ofConvolution(const Constant& w, std::span<const int> zeroPoints,
                                 std::vector<LongType> arguments) {
  const LongType groups = arguments.empty() ? 1 : arguments[0];
  require(groups >= 1 && w.shape().dims()[0] % groups == 0,
          "groups must be positive and divide the first axis of w, got {}", groups);

  // The strides are the first of the four lists, and the dilations the last.
  const int rank = w.shape().rank() - 2;
  const auto areOnes = [&](const auto& first) {
    return std::count(first, first + rank, 1) == rank;
  };
  const bool hasUnitSteps = std::ssize(arguments) != 2 + 4 * rank ||
                            (areOnes(arguments.begin() + 2) && areOnes(arguments.rbegin()));
  return {Form::of(w, {true, groups, hasUnitSteps, zeroPoints}), std::move(arguments)};
}

ByteSums ByteSums::ofProduct(const Constant& w, std::span<const int> zeroPoints,
                             bool areOutputsFirst) {
  return {Form::of(w, {areOutputsFirst, 1, true, zeroPoints}), std::nullopt};
}

LongType ByteSums::outputs() const {
  return form_->filters().shape().dims()[0];
}

Layer::Result ByteSums::resultFor(std::span<const Input> inputs, DataType type) const {
  const NDArray& x = inputs[0].tensor();
  const DimSpan w = form_->filters().shape().dims();
  require(kernels::isByteType(x.dataType()), "x must be int8 or uint8, got {}", x.dataType());

  if (convolution_) {
    return {type, kernels::ListedConvolution(x.dims(), w, *convolution_, false).outputDims, 1};
  }

  require(x.rankOf() > 0 && x.sizeAt(-1) == w[1],
          "x of shape {} does not fit weights of {} inputs and {} outputs", x.dims(), w[1], w[0]);
  Layer::Result result = {type, x.dims(), x.rankOf() - 1};
  result.dims.back() = w[0];
  return result;
}

void ByteSums::compute(std::span<const Input> inputs, blas::SumSink sink) const {
  const NDArray& x = inputs[0].tensor();
  const int zeroPoint = zeroPointAmong(inputs);
  const blas::ByteFilters& filters = form_->filters();
  if (convolution_) {
    const kernels::ListedConvolution listed(x.dims(), filters.shape().dims(), *convolution_, false);
    return filters.convolve(listed.window, {x, 1, zeroPoint}, sink);
  }

  // The rows of a product are the pixels of one image.
  blas::ByteImages rows(x, x.rankOf() - 1, zeroPoint);
  rows.count = 1;
  filters.convolve(blas::windowOverRow(x.lengthOf() / x.sizeAt(-1)), rows, sink);
}

void IntegerLayer::run(Operands operands, Session& /*session*/) const {
  const Layer::Result result = sums_.resultFor(operands.inputs, INT32);
  NDArray y = allocate(result, INT32);
  if (!y.isEmpty()) {
    const Plane matrix = matrixOf(y, result);
    sums_.compute(operands.inputs, [&](LongType top, LongType left, const SumRows& sums) {
      kernels::copyPlane(sums.plane(), matrix.from(top, left), sums.extent);
    });
  }
  operands.outputs[0] = std::move(y);
}

Layer::Result DequantisingLayer::resultFor(std::span<const Input> inputs,
                                           Session& /*session*/) const {
  return sums_.resultFor(inputs, FLOAT32);
}

void DequantisingLayer::compute(std::span<const Input> inputs, const NDArray& y,
                                blas::Epilogue epilogue) const {
  const Plane matrix = matrixOf(y, sums_.resultFor(inputs, FLOAT32));
  sums_.compute(inputs, [&](LongType top, LongType left, const SumRows& sums) {
    scales_.view().from(left).toFloats(sums, matrix.from(top, left));
    epilogue({top, sums.extent.rows, left, sums.extent.columns});
  });
}

RequantisingLayer::RequantisingLayer(Parts parts)
    : parts_(std::move(parts)), name_(std::string(parts_.sums.name()).append("+requantise")) {
  if (parts_.residual) name_.append("+").append(parts_.residual->name());
}

void RequantisingLayer::run(Operands operands, Session& session) const {
  const Layer::Result result = parts_.sums.resultFor(operands.inputs, parts_.type);
  const ByteArithmetic* residual = parts_.residual.get();
  const NDArray* other = residual != nullptr ? &operands.inputs[2].tensor() : nullptr;
  const bool isFused = residual != nullptr && other->dataType() == residual->types().second &&
                       liesLike(*other, result);

  NDArray y = allocate(result, isFused ? residual->types().result : parts_.type);
  if (!y.isEmpty()) {
    const Plane matrix = matrixOf(y, result);
    const Plane others = isFused ? matrixOf(*other, result) : matrix;
    parts_.sums.compute(operands.inputs, [&](LongType top, LongType left, const SumRows& sums) {
      const Plane block = matrix.from(top, left);
      Plane own = block;
      own.type = parts_.type;
      parts_.scales.view().from(left).toLevels(sums, parts_.range, own);
      if (isFused) residual->arithmetic().apply(own, others.from(top, left), block, sums.extent);
    });
  }

  Value levels = std::move(y);
  if (residual != nullptr && !isFused) {
    const Input inputs[] = {{&levels, &levels}, operands.inputs[2]};
    return residual->run({inputs, operands.outputs}, session);
  }
  operands.outputs[0] = std::move(levels);
}

}  // namespace sd::engine
