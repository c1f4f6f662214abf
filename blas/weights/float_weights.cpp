#include <algorithm>
#include <atomic>
#include <optional>

#include "arrays/lasting_memory.h"
#include "blas/scratch.h"
#include "blas/weights/weight_panels.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"

namespace sd::blas {
namespace {

// The elements that a thread reads at a time: they stay in its cache.
constexpr LongType kSlab = 64 << 10;

DataType typeOf(WeightFormat format) {
  constexpr DataType kTypes[] = {FLOAT32, BFLOAT16, HALF};
  return kTypes[static_cast<int>(format)];
}

Matrix<const float> matrixOf(const NDArray& array) {
  return {array.data<float>(), array.sizeAt(0), array.sizeAt(1), array.strideAt(0),
          array.strideAt(1)};
}

class FloatWeights final : public Weights {
 public:
  FloatWeights(const WeightSource& source, WeightFormat format)
      : Weights(source.inputs(), source.outputs()),
        panels_{&weightKernels(), format, inputs(), outputs(), nullptr},
        storage_(
            newLastingArray(Shape(typeOf(format), {panels_.count(), inputs(), panels_.width()}))) {
    panels_.data = storage_.bytes();
  }

  /// Returns false if a value does not fit the format.
  bool fill(const WeightSource& source) const {
    const LongType unit = source.areOutputsFirst ? panels_.width() : 8;
    const LongType rows = source.shape.dims()[0];
    const LongType step = roundUp(divideRoundingUp(kSlab, source.shape.dims()[1]), unit);

    std::atomic<bool> fits = true;
    parallel_for(divideRoundingUp(rows, step), 1, [&](LongType begin, LongType end) {
      for (LongType first = begin * step; first < std::min(end * step, rows) && fits;
           first += step) {
        const NDArray slab =
            kernels::contiguous(source.rows(first, std::min(step, rows - first)), FLOAT32);
        const bool didFit = source.areOutputsFirst ? fillOutputs(first, matrixOf(slab))
                                                   : fillInputs(first, matrixOf(slab));
        if (!didFit) fits = false;
      }
    });
    return fits;
  }

  void multiply(Matrix<const float> x, const float* bias, Matrix<float> y,
                Epilogue epilogue) const override {
    multiplyByWeights(x, panels_, bias, y, epilogue);
  }

  void unpack(const Rectangle& part, const kernels::Plane& target) const override {
    const LongType width = panels_.width();
    const DataType type = storage_.dataType();
    for (LongType done = 0; done < part.columns;) {
      const LongType column = part.left + done;
      const LongType count = std::min(width - column % width, part.columns - done);
      const kernels::Plane panel = {panels_.at(column / width, part.top), type, panels_.rowBytes(),
                                    elementSize(type)};
      kernels::convert(panel.from(0, column % width), target.from(0, done), {part.rows, count});
      done += count;
    }
  }

 private:
  bool fillInputs(LongType first, Matrix<const float> slab) const {
    bool fits = true;
    for (LongType panel = 0; panel < panels_.count(); ++panel) {
      const LongType left = panel * panels_.width();
      const auto own = slab.columnRange(left, std::min(panels_.width(), outputs() - left));
      fits = panels_.ownKernels().narrow(own, panels_.at(panel, first)) && fits;
    }
    return fits;
  }

  bool fillOutputs(LongType first, Matrix<const float> slab) const {
    const LongType width = panels_.width();
    const Scratch<float> memory(inputs() * width);

    bool fits = true;
    for (LongType top = 0; top < slab.rows; top += width) {
      const Matrix<float> turned = {memory.data(), inputs(), std::min(width, slab.rows - top),
                                    width};
      copyMatrix(slab.rowRange(top, turned.columns).transposed(), turned);
      fits = panels_.ownKernels().narrow(turned, panels_.at((first + top) / width, 0)) && fits;
    }
    return fits;
  }

  WeightPanels panels_;
  NDArray storage_;
};

/// Whether the first values fit, which spares most weights a try with all of them.
bool mayFit(const NDArray& firstRow, WeightFormat format) {
  const WeightKernels& kernels = weightKernels();
  const Scratch<float> panel(kernels.panelColumns);
  const Matrix<const float> row = matrixOf(firstRow);
  return kernels.formats[static_cast<int>(format)].narrow(
      row.columnRange(0, std::min<LongType>(row.columns, kernels.panelColumns)),
      reinterpret_cast<std::byte*>(panel.data()));
}

}  // namespace

std::shared_ptr<const Weights> packWeights(const WeightSource& source) {
  const NDArray firstRow = kernels::contiguous(source.rows(0, 1), FLOAT32);
  for (const WeightFormat format : {WeightFormat::Bfloat16, WeightFormat::Float16}) {
    if (!mayFit(firstRow, format)) continue;

    auto narrow = std::make_shared<const FloatWeights>(source, format);
    if (narrow->fill(source)) return narrow;
  }

  auto weights = std::make_shared<const FloatWeights>(source, WeightFormat::Float32);
  weights->fill(source);
  return weights;
}

}  // namespace sd::blas
