// Sliding windows written out from their definition, to check the kernels against.
#pragma once

#include "harness/op_test.h"

namespace sd::test {

using Ints = std::vector<LongType>;

inline constexpr LongType kValidMode = 0, kSameMode = 1, kCausalMode = 2;

struct Slide {
  LongType input;
  LongType kernel;
  LongType stride = 1;
  LongType pad = 0;
  LongType dilation = 1;
};

/// A tap of an output that reads an input inside the image. All three are row-major positions.
struct WindowLink {
  LongType input;
  LongType tap;
  LongType output;
};

struct WindowCase {
  /// The window's integer arguments, and then `rest`.
  Ints arguments(const Ints& rest = {}) const;

  // Each gives two leading dimensions and then the spatial ones.
  Ints inputDims(LongType first, LongType second) const;
  Ints kernelDims(LongType first, LongType second) const;
  Ints outputDims(LongType first, LongType second) const;

  /// An output's links come in the order of their taps.
  std::vector<WindowLink> links() const;

  std::vector<Slide> axes;
  LongType mode = kValidMode;
};

/// Small whole numbers in float64, whose sums of products are exact in float32 too.
NDArray wholeNumbers(DimSpan dims);

/// A channels-first array as a dense one of `type` in that data_format.
NDArray inDataFormat(const NDArray& images, LongType format, DataType type);

/// The same from weights_format 1.
NDArray inWeightsFormat(const NDArray& weights, LongType format, DataType type);

}  // namespace sd::test
