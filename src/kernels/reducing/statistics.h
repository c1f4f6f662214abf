// The reductions that named and numbered ops share. An output has one element for each slice, in
// row-major order, under any dimensions.
#pragma once

#include "formulas/arithmetic.h"
#include "formulas/exp_log.h"
#include "formulas/reductions.h"
#include "kernels/reducing/reduce.h"

namespace sd::kernels {

/// finish(fold(term(inputs))), where either formula may be missing.
struct Statistic {
  Fold fold;

  /// Its constant, if it has one, is `parameter`.
  const MapKernel* term = nullptr;

  /// Its constants, if it has any, are the slice's length and `parameter`. It needs a float output.
  const MapKernel* finish = nullptr;

  bool isZeroIfEmpty = false;
  double parameter = 0;

  /// Marks the p-norm of x, or of x - y, whose p is `parameter`. Its powers may leave the range.
  bool isNorm = false;
};

/// The other inputs are broadcast to the first. Totals are kept in the output's compute type, or in
/// float64 if that is the input's.
void measure(const Statistic& statistic, Operands inputs, AxisSet axes, const NDArray& out);

/// The same into a new array of computeType(type), which keeps `axes` with size 1.
NDArray measured(const Statistic& statistic, Operands inputs, AxisSet axes, DataType type);

/// The largest finite value of `type`, or its negation (0 if unsigned), as a scalar.
NDArray finiteLimit(DataType type, bool isUpper);

}  // namespace sd::kernels

namespace sd::statistic {

using kernels::Fold;
using kernels::Statistic;

inline constexpr Statistic sum = {Fold::Sum};
inline constexpr Statistic product = {Fold::Product};
inline constexpr Statistic max = {Fold::Max};
inline constexpr Statistic min = {Fold::Min};
inline constexpr Statistic maxNumber = {Fold::MaxNumber};
inline constexpr Statistic minNumber = {Fold::MinNumber};
inline constexpr Statistic mean = {Fold::Sum, nullptr, &formula::meanOfTotal};

inline constexpr Statistic norm1 = {Fold::Sum, &formula::abs};
inline constexpr Statistic squaredNorm = {Fold::SumOfSquares};
inline constexpr Statistic norm2 = {Fold::SumOfSquares, nullptr, &formula::sqrt, true, 2, true};
inline constexpr Statistic maxMagnitude = {Fold::Max, &formula::saturatedMagnitude, nullptr, true};
inline constexpr Statistic minMagnitude = {Fold::Min, &formula::saturatedMagnitude};
inline constexpr Statistic meanMagnitude = {Fold::Sum, &formula::abs, &formula::meanOfTotal, true};

inline constexpr Statistic entropy = {Fold::Sum, &formula::entropyTerm};
inline constexpr Statistic logEntropy = {Fold::Sum, &formula::entropyTerm, &formula::log, true};
inline constexpr Statistic shannonEntropy = {Fold::Sum, &formula::entropyTerm,
                                             &formula::natsToBits};

inline constexpr Statistic any = {Fold::Max, &formula::isNonZero};
inline constexpr Statistic all = {Fold::Min, &formula::isNonZero};
inline constexpr Statistic nonZeros = {Fold::Sum, &formula::isNonZero};
inline constexpr Statistic zeros = {Fold::Sum, &formula::isZero};

/// (Σ|x|^p)^(1/p), with NumPy's meanings for 0 and the infinities.
Statistic pNorm(double p);

}  // namespace sd::statistic
