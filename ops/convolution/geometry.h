// What all the ops with a sliding window read from their arguments. Whatever the caller's formats
// and number of spatial axes, the kernels see five axes: [N, C, D, H, W] or [M, C, kD, kH, kW].
#pragma once

#include "kernels/windows/listed_window.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {

/// Where an array keeps its axes.
class AxisLayout {
 public:
  static AxisLayout ofImages(int spatialRank, bool channelsLast);
  static AxisLayout ofWeights(int spatialRank, LongType format);

  /// The five dimensions. Throws, naming the array, if `dims` has the wrong rank.
  Dims canonical(DimSpan dims, const char* name) const;

  /// The array under the five axes.
  NDArray view(const NDArray& array) const;

  /// From the five dimensions back to the caller's.
  Dims arranged(LongType first, LongType second, DimSpan spatial) const;

 private:
  explicit AxisLayout(DimSpan axes) : axes_(axes) {}

  /// The caller's axis for each of ours, the missing spatial ones aside.
  Dims axes_;
};

enum class Padding { Valid, Same, Causal };

/// The kernel, strides, pads, dilations and padding mode with which the integer arguments begin.
struct WindowArguments {
  WindowArguments() = default;
  WindowArguments(const Context& block, int spatialRank);

  /// The index of the argument after them.
  static int countFor(int spatialRank) { return 4 * spatialRank + 1; }

  /// Most ops know no causal padding.
  Padding validOrSame() const { return mode == 0 ? Padding::Valid : Padding::Same; }
  Padding anyPadding() const { return mode == 0 || mode == 1 ? validOrSame() : Padding::Causal; }

  // Each of these checks the arguments, and takes the lengths along D, H and W.

  kernels::Window over(DimSpan inputs, Padding padding) const;

  /// The window of a transposed convolution, whose own input is this window's output.
  kernels::Window under(DimSpan outputs, Padding padding) const;

  /// For lengths that are both given, whether or not they fit each other.
  kernels::Window between(DimSpan inputs, DimSpan outputs, Padding padding) const;

  /// The lengths are not filled in.
  kernels::Window given;
  LongType mode = 0;
};

inline Dims outputLengths(const kernels::Window& window) {
  return window.along(&kernels::WindowAxis::output);
}

/// The rule of most of these ops. Unlike under allowFloats, an output may be of any float dtype.
void allowAnyFloats(OpDescriptor* op);

/// Where weights tell the size of the kernel, its arguments may be left at 0.
enum class KernelSize { Required, FromWeights };

inline constexpr const char* kValidOrSame = "0 for the given pads, 1 for SAME";

/// The arguments that WindowArguments reads. `paddingModes` explains the last.
void describeWindow(OpDescription& op, int spatialRank, KernelSize kernelSize,
                    const char* paddingModes);

void describeDataFormat(OpDescription& op);

/// The shapes of images under data_format, for the reference.
struct ImageShapes {
  static const ImageShapes& of(int spatialRank);

  const char* input;
  const char* convolved;
  const char* pooled;
};

}  // namespace sd::ops
