// Arrays of int8 or uint8 "levels", in which q stands for (q - zero point) * scale. Halves are
// rounded to the even neighbour. The arrays may have any strides.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/moving/plane.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

constexpr bool isByteType(DataType type) {
  return type == INT8 || type == UINT8;
}

/// The levels that a result may have.
struct LevelRange {
  static LevelRange of(DataType type, int zeroPoint) {
    return type == INT8 ? LevelRange{zeroPoint, -128, 127} : LevelRange{zeroPoint, 0, 255};
  }

  int zeroPoint;
  int lowest;
  int highest;
};

/// From float32. NaN gives 0.
void quantise(const NDArray& x, float scale, LevelRange range, const NDArray& y);

/// To float32.
void dequantise(const NDArray& x, float scale, int zeroPoint, const NDArray& y);

/// The float32 mean of each channel of each image. Here both arrays are dense, with the channels
/// last.
void averageLevels(const NDArray& x, float scale, int zeroPoint, const NDArray& y);

/// Any function of a byte.
class LevelTable {
 public:
  using Entries = std::array<std::uint8_t, 256>;

  explicit LevelTable(const Entries& entries);

  const Entries& entries() const { return entries_; }

  /// `y` may be `x`.
  void lookUp(const NDArray& x, const NDArray& y) const;

 private:
  Entries entries_;

  /// In each half, every run of 16 entries xor the run before it.
  Entries differences_;
};

/// The sum or the product of two arrays of levels, each centred and times its factor.
struct LevelArithmetic {
  enum class Kind { Sum, Product };

  struct Term {
    int zeroPoint;
    float factor;
  };

  /// `a` and `b` are broadcast to `y`, which may be one of them.
  void apply(const NDArray& a, const NDArray& b, const NDArray& y) const;

  /// The same on the calling thread, for dense rows.
  void apply(const Plane& a, const Plane& b, const Plane& y, Extent extent) const;

  Kind kind;
  Term first;
  Term second;
  LevelRange range;
};

/// A matrix of exact sums. Its rows may be read for a whole vector past their end.
struct SumRows {
  Plane plane() const { return densePlane(reinterpret_cast<std::byte*>(data), INT32, {1, stride}); }

  std::int32_t* data;
  LongType stride;
  Extent extent;
};

/// From sums to float(sum + bias) * factor + shift, with the three for each column. They too are
/// read past their end. The results are dense rows, and are made on the calling thread.
struct Rescaling {
  /// What an array needs after its last element.
  static constexpr int kSlack = 16;

  Rescaling from(LongType column) const {
    return {biases + column, factors + column, shifts + column};
  }

  void toFloats(const SumRows& sums, const Plane& y) const;
  void toLevels(const SumRows& sums, LevelRange range, const Plane& y) const;

  const std::int32_t* biases;
  const float* factors;
  const float* shifts;
};

}  // namespace sd::kernels
