#pragma once

#include <initializer_list>
#include <span>

#include "ndops/iterator.h"
#include "simd/map_kernel.h"

namespace sd::kernels {

/// A borrowed list of a formula's constants, for parameters: {alpha, beta}.
struct Constants : std::span<const double> {
  Constants() = default;
  Constants(std::span<const double> values) : span(values) {}
  Constants(std::initializer_list<double> values) : span(values.begin(), values.size()) {}
};

/// A number as a formula's input, for the length of one call: map(kernel, {x, Literal(1)}, {z}).
class Literal : public NDArray {
 public:
  explicit Literal(double value) : NDArray(&value_, Shape::scalar(DOUBLE)), value_(value) {}
  Literal(const Literal&) = delete;
  Literal& operator=(const Literal&) = delete;
  ~Literal() = default;

 private:
  double value_;
};

/// Evaluates `kernel` for each element of the outputs, which share their dimensions; the inputs are
/// broadcast to them. Any array may have any strides and dtype: the formula works in
/// computeType(type), by default that of input 0, and values are converted on the way in and out.
/// An output may be an input, but must not overlap one in any other way.
void map(const MapKernel& kernel, Operands inputs, Operands outputs, Constants constants = {},
         DataType type = INHERIT);

/// The same into a new array, shaped like input 0 and in the type that the formula gives.
NDArray mapped(const MapKernel& kernel, Operands inputs, Constants constants = {},
               DataType type = INHERIT);

}  // namespace sd::kernels
