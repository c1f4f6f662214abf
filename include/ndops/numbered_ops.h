// Running libnd4j's numbered ops. NDArray's apply… and reduce… members and the exec… functions of
// the C ABI all come here. Each function writes into `z`, which may have any strides and may be an
// operand, and throws for an unknown number or arrays that do not fit each other.
#pragma once

#include <initializer_list>
#include <limits>
#include <vector>

#include "ndops/export.h"
#include "ndops/ndarray.h"
#include "ndops/op_numbers.h"

namespace sd {

/// A numbered op's extra parameters, as op sources pass them.
class ExtraArguments {
 public:
  ExtraArguments(std::initializer_list<double> values) : values_(values) {}
  explicit ExtraArguments(std::vector<double> values) : values_(std::move(values)) {}

  const std::vector<double>& values() const { return values_; }

 private:
  std::vector<double> values_;
};

}  // namespace sd

namespace sd::numbered {

/// Borrowed extra parameters. The C ABI passes them with no length, so they are read on demand.
class Extras {
 public:
  Extras() = default;

  Extras(const void* values, DataType type)
      : values_(values), type_(type), count_(values != nullptr ? kUnknownCount : 0) {}

  Extras(const ExtraArguments* arguments)
      : values_(arguments != nullptr ? arguments->values().data() : nullptr),
        count_(arguments != nullptr ? static_cast<int>(arguments->values().size()) : 0) {}

  bool empty() const { return count_ == 0; }

  /// One parameter as a scalar array, which keeps every bit of a large integer.
  NDArray array(int index) const {
    require(index < count_, "extra parameter {} is missing", index);
    return NDArray(const_cast<void*>(values_), Shape::scalar(type_))
        .view(Shape::scalar(type_), index);
  }

  double operator[](int index) const { return array(index).e<double>(0); }

 private:
  static constexpr int kUnknownCount = std::numeric_limits<int>::max();

  const void* values_ = nullptr;
  DataType type_ = DOUBLE;
  int count_ = 0;
};

// Element by element.

/// z = f(x), paired by row-major position.
NDOPS_API void applyTransform(TransformOp op, const NDArray& x, const NDArray& z, Extras = {});

/// z = f(x, the first element of `scalar`).
NDOPS_API void applyScalar(ScalarOp op, const NDArray& x, const NDArray& scalar, const NDArray& z,
                           Extras = {});

/// z = f(x, y), paired by row-major position. A `y` of one element serves every position.
NDOPS_API void applyPairwise(PairwiseOp op, const NDArray& x, const NDArray& y, const NDArray& z,
                             Extras = {});

/// z = f(x, y), both stretched to the shape of `z` by NumPy's rules.
NDOPS_API void applyBroadcast(BroadcastOp op, const NDArray& x, const NDArray& y, const NDArray& z,
                              Extras = {});

/// The same with `y` laid along `axes` of `x`: it has as many elements as they span.
NDOPS_API void applyAlongAxes(BroadcastOp op, const NDArray& x, const NDArray& y, const NDArray& z,
                              AxisSet axes, Extras = {});

// Reductions over `axes`. `z` has one element for each result, in row-major order, and any shape.

NDOPS_API void applyReduce(ReduceOp op, const NDArray& x, const NDArray& z, AxisSet axes,
                           Extras = {});

NDOPS_API void applyIndexReduce(indexreduce::Ops op, const NDArray& x, const NDArray& z,
                                AxisSet axes, Extras = {});

NDOPS_API void applyReduce3(reduce3::Ops op, const NDArray& x, const NDArray& y, const NDArray& z,
                            AxisSet axes, Extras = {});

NDOPS_API void applyVariance(variance::Ops op, const NDArray& x, const NDArray& z, AxisSet axes,
                             bool biasCorrected);

}  // namespace sd::numbered
