// A matrix of bytes, packed for exact products.
#pragma once

#include "arrays/lasting_memory.h"
#include "blas/integer/byte_kernels.h"
#include "blas/weights.h"

namespace sd::blas {

/// Where packed weights lie: with those of a model, or in the pool for the time of one call.
enum class Lifetime { Lasting, OneCall };

inline NDArray newArray(const Shape& shape, Lifetime lifetime) {
  return lifetime == Lifetime::Lasting && !shape.isEmpty() ? newLastingArray(shape)
                                                           : NDArray::uninitialized(shape);
}

/// Signed weights of [inputs, outputs], in panels of a few columns. Any number of threads may use
/// it.
class BytePanels {
 public:
  /// From int8, or from uint8, which it holds less 128.
  BytePanels(const WeightSource& source, Lifetime lifetime);

  LongType inputs() const { return inputs_; }
  LongType outputs() const { return outputs_; }

  /// The source's levels less the weights: 0 or 128.
  int shift() const { return shift_; }

  /// The bytes that are read of each row of a. Those past the inputs may hold anything.
  LongType depth() const { return roundUp(inputs_, 2 * kStepInputs); }

  LongType width() const { return kernels_->panelColumns; }
  LongType count() const { return divideRoundingUp(outputs_, width()); }

  /// Rows are best given in multiples of this.
  LongType tileRows() const { return kernels_->tileRows; }

  /// The steps that exactness adds without VNNI, for each that the inputs take.
  double shareOfExtraSteps() const {
    return static_cast<double>(extraSteps_.lengthOf()) / static_cast<double>(count() * steps());
  }

  /// The sum of the weights of each column of each panel.
  const std::int32_t* columnSums() const { return columnSums_.data<std::int32_t>(); }

  /// sums = a times one panel, on the calling thread, wrapping at 32 bits. It writes width()
  /// columns, with zeros past the last output, and fetches the next panel meanwhile.
  void multiply(Matrix<const std::uint8_t> a, LongType panel, std::int32_t* sums,
                LongType sumsStride) const;

  /// Writes a part of the source's levels to a plane of bytes.
  void unpack(const Rectangle& part, const kernels::Plane& target) const;

 private:
  LongType steps() const { return depth() / kStepInputs; }
  LongType stepBytes() const { return width() * kStepInputs; }
  std::byte* at(LongType panel, LongType step) const {
    return storage_.bytes() + (panel * steps() + step) * stepBytes();
  }

  void fill(const WeightSource& source) const;
  void fillInputs(LongType first, const NDArray& slab) const;
  void fillOutputs(LongType first, const NDArray& slab) const;
  void splitPanels(Lifetime lifetime);
  void sumColumns() const;

  const ByteKernels* kernels_ = &byteKernels();
  LongType inputs_;
  LongType outputs_;
  int shift_;
  NDArray storage_;
  NDArray columnSums_;

  /// Where each panel's extra steps begin, and where the last one's end.
  NDArray extraStarts_;
  NDArray extras_;
  NDArray extraSteps_;
};

}  // namespace sd::blas
