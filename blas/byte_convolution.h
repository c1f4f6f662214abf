// Convolutions of bytes by packed bytes, each less its zero point. The sums are exact, or wrap
// round as int32 does, so every method, target and number of threads gives the same bits.
#pragma once

#include <memory>
#include <span>

#include "blas/integer/byte_panels.h"
#include "kernels/levels/levels.h"
#include "kernels/windows/window.h"

namespace sd::blas {

/// Filters of int8 or uint8 that are read a few at a time, so that they need never be in memory
/// whole.
struct ByteFilterSource {
  LongType filters() const { return shape.dims()[0]; }
  LongType channels() const { return shape.dims()[1]; }
  LongType taps() const { return productOf(shape.dims().from(2)); }

  /// [M, C / groups] and the kernel's axes, if any. It is not empty.
  Shape shape;
  LongType groups;

  /// One for each filter.
  std::span<const int> zeroPoints;

  /// Whether all strides and dilations will be 1.
  bool hasUnitSteps;
  Lifetime lifetime;

  /// `count` filters from `first` on, with any strides. Several threads call it at once.
  FunctionRef<NDArray(LongType first, LongType count)> rows;
};

/// Takes each block of the sums as soon as it is complete, on the thread that made it. The sums are
/// a matrix with a row for each pixel of each image, and a column for each filter.
using SumSink = FunctionRef<void(LongType top, LongType left, const kernels::SumRows& sums)>;

/// Dense and channels last.
struct ByteImages {
  /// A view of `x` if it lies so, and else a copy.
  ByteImages(const NDArray& x, int channelAxis, int zeroPoint);

  const std::uint8_t* data() const { return reinterpret_cast<const std::uint8_t*>(array.bytes()); }

  /// What turns a level into an unsigned one by xor, and the zero point of those.
  int flip() const { return array.dataType() == INT8 ? 128 : 0; }
  int unsignedZeroPoint() const { return zeroPoint + flip(); }

  NDArray array;
  LongType count;
  LongType channels;
  int zeroPoint;
};

/// Any number of threads may use them.
class ByteFilters {
 public:
  ByteFilters(const ByteFilters&) = delete;
  ByteFilters& operator=(const ByteFilters&) = delete;
  virtual ~ByteFilters() = default;

  const Shape& shape() const { return shape_; }
  LongType groups() const { return groups_; }

  /// The window and the images must fit the filters. Padding adds nothing.
  virtual void convolve(const kernels::Window& window, const ByteImages& x, SumSink sink) const = 0;

  /// Writes a part of the source, as a matrix with a row for each filter, on the calling thread. A
  /// target of int8 gets uint8 levels less 128.
  void unpack(const Rectangle& part, const kernels::Plane& target) const;

 protected:
  explicit ByteFilters(const ByteFilterSource& source);

  /// By channel and then by tap. uint8 levels are kept less 128, and so are their zero points.
  virtual void readFilter(LongType filter, std::int8_t* levels) const = 0;

  LongType filters() const { return shape_.dims()[0]; }
  LongType channels() const { return shape_.dims()[1]; }
  LongType taps() const { return productOf(shape_.dims().from(2)); }

  /// With zeros after them, up to the end of any panel.
  const std::int32_t* zeroPoints() const { return zeroPoints_.data(); }
  bool hasZeroPoints() const { return hasZeroPoints_; }

 private:
  Shape shape_;
  LongType groups_;
  PoolVector<std::int32_t> zeroPoints_;
  bool hasZeroPoints_;
};

bool hasUnitSteps(const kernels::Window& window);

/// The pointwise window over one row of pixels, with which a convolution is a matrix product.
kernels::Window windowOverRow(LongType pixels);

/// Chooses the method.
std::shared_ptr<const ByteFilters> packFilters(const ByteFilterSource& source);

}  // namespace sd::blas
