#include "engine/instructions/level_form.h"

#include "blas/scratch.h"
#include "kernels/moving/convert.h"

namespace sd::engine {
namespace {

using SharedLevels = std::shared_ptr<const blas::QuantisedWeights>;

class LevelForm final : public Constant::Store {
 public:
  LevelForm(QuantisedMatrix matrix, SharedLevels weights)
      : matrix_(std::move(matrix)), weights_(std::move(weights)) {
    matrix_.levels = nullptr;
  }

  const SharedLevels& weights() const { return weights_; }

  void read(LongType first, const NDArray& rows) const override {
    const int bits = matrix_.storedBits;
    const LongType count = rows.sizeAt(0);
    const kernels::Extent extent = {count, rows.lengthOf() / count * (8 / bits)};
    const blas::Scratch<std::byte> levels(extent.rows * extent.columns);
    const kernels::Plane plane = kernels::densePlane(levels.data(), UINT8, extent);
    if (matrix_.areOutputsFirst) {
      weights_->unpackLevels({0, extent.columns, first, count}, plane.transposed());
    } else {
      weights_->unpackLevels({first, count, 0, extent.columns}, plane);
    }

    const std::byte* level = levels.data();
    for (std::byte& byte : std::span(rows.bytes(), rows.lengthOf())) {
      byte = {};
      for (int shift = 0; shift < 8; shift += bits) byte |= *level++ << shift;
    }
  }

 private:
  /// It keeps the addresses in the form's key from being used again.
  QuantisedMatrix matrix_;
  SharedLevels weights_;
};

/// Scales of any shape, with an element for each block of each output.
class ScaleForm final : public Constant::Store {
 public:
  ScaleForm(const QuantisedMatrix& matrix, SharedLevels weights)
      : weights_(std::move(weights)),
        areOutputsFirst_(matrix.areOutputsFirst),
        blockSize_(matrix.blockSize),
        blocks_(matrix.scales->shape().length() / weights_->outputs()) {}

  void read(LongType first, const NDArray& rows) const override {
    const LongType count = rows.lengthOf();
    const LongType outputs = weights_->outputs();
    const blas::Scratch<float> scales(count);
    for (LongType k = 0, index = first * (count / rows.sizeAt(0)); k < count; ++k, ++index) {
      scales[k] = areOutputsFirst_
                      ? weights_->scaleAt(index % blocks_ * blockSize_, index / blocks_)
                      : weights_->scaleAt(index / outputs * blockSize_, index % outputs);
    }
    kernels::convert(FLOAT32, scales.data(), rows.dataType(), rows.bytes(), count);
  }

 private:
  SharedLevels weights_;
  bool areOutputsFirst_;
  LongType blockSize_;
  LongType blocks_;
};

std::string keyOfLevels(const QuantisedMatrix& matrix) {
  std::string key = "levels";
  for (const LongType part : {reinterpret_cast<LongType>(matrix.scales.get()),
                              reinterpret_cast<LongType>(matrix.zeroPoints.get()),
                              LongType{matrix.areOutputsFirst}, LongType{matrix.storedBits},
                              matrix.inputs, matrix.blockSize, LongType{matrix.allowsBytes}}) {
    key.append(" ").append(std::to_string(part));
  }
  return key;
}

}  // namespace

std::shared_ptr<const MatrixForm> formOfLevels(const QuantisedMatrix& matrix, PackLevels pack) {
  require(matrix.levels != matrix.zeroPoints, "the levels cannot be their own zero points");

  const auto form = matrix.levels->packed<LevelForm>(
      keyOfLevels(matrix), [&] { return std::make_shared<const LevelForm>(matrix, pack()); });
  if (!matrix.scales->isSmall() && !matrix.scales->isPacked()) {
    matrix.scales->packed<ScaleForm>(
        "scales", [&] { return std::make_shared<const ScaleForm>(matrix, form->weights()); });
  }
  return std::make_shared<const MatrixForm>(form->weights(), matrix.areOutputsFirst);
}

}  // namespace sd::engine
