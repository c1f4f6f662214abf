#include "numbered/two_operand_table.h"

#include <array>

#include "formulas/activations.h"
#include "formulas/arithmetic.h"
#include "formulas/bits.h"
#include "formulas/clipping.h"
#include "formulas/comparisons.h"
#include "formulas/conditions.h"
#include "formulas/exp_log.h"
#include "formulas/gamma.h"
#include "formulas/losses.h"
#include "formulas/trigonometry.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/moving/copy.h"

namespace sd::numbered {
namespace {

using namespace kernels;  // NOLINT(google-build-using-namespace): the table is made of its names

void copySecond(const NDArray& /*x*/, const NDArray& y, const NDArray& z) {
  copy(y, z);
}

void logicalNand(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapPair<formula::numericAnd>(x, y, z);
  map(formula::equal, {z, Literal(0)}, {z});
}

void compareAndSet(const NDArray& x, const NDArray& y, const NDArray& z, Extras p) {
  replaceWhere(y, {p.array(0), p[2], p[3]}, y, x, z);
}

void compareAndReplace(const NDArray& x, const NDArray& y, const NDArray& z, Extras p) {
  replaceWhere(x, {p.array(0), p[2], p[3]}, y, x, z);
}

void axpy(const NDArray& x, const NDArray& y, const NDArray& z, Extras p) {
  if (isFloat(x.dataType())) return map(formula::addScaled, {y, x}, {z}, {p[0]});
  map(formula::add, {mapped(formula::multiply, {x, p.array(0)}), y}, {z});
}

void exceedsRelativeError(const NDArray& x, const NDArray& y, const NDArray& z, Extras p) {
  map(formula::differsRelatively, {x, y}, {z}, {p[0], 0.0}, realTypeFor(x));
}

void exceedsBothErrors(const NDArray& x, const NDArray& y, const NDArray& z, Extras p) {
  map(formula::differsRelatively, {x, y}, {z}, {p[0], p[1]}, realTypeFor(x));
}

// Here alpha is an array. So both take the result for an alpha of 1, and scale it where x < 0.

void elu(const NDArray& x, const NDArray& alpha, const NDArray& z) {
  map(formula::leakyRelu, {mapped(formula::elu, {x}, {1.0}, realTypeFor(x)), alpha}, {z});
}

void eluDerivative(const NDArray& x, const NDArray& alpha, const NDArray& z) {
  const NDArray unscaled = mapped(formula::eluGradient, {x, Literal(1)}, {1.0}, realTypeFor(x));
  map(formula::leakyReluGradient, {x, unscaled, alpha}, {z}, {}, realTypeFor(x));
}

void leakyReluDerivative(const NDArray& x, const NDArray& alpha, const NDArray& z) {
  const NDArray isNonNegative = NDArray::uninitialized(z.shape().dense(BOOL));
  map(formula::lessOrEqual, {Literal(0), x}, {isNonNegative}, {}, x.dataType());
  map(formula::select, {isNonNegative, Literal(1), alpha}, {z}, {}, x.dataType());
}

void relu6(const NDArray& x, const NDArray& cutoff, const NDArray& z) {
  map(formula::maximum, {cutoff, x}, {z});
  map(formula::minimum, {z, Literal(6)}, {z});
}

void clipSymmetrically(const NDArray& x, const NDArray& limit, const NDArray& z) {
  if (isUnsigned(computeType(x.dataType()))) return map(formula::minimum, {x, limit}, {z});
  map(formula::clip, {x, mapped(formula::negate, {limit}), limit}, {z});
}

void areAlmostEqual(const NDArray& x, const NDArray& y, const NDArray& z) {
  testCriterion(x, {y, 1e-12, modeOf(formula::Condition::Near)}, z);
}

void matchCondition(const NDArray& x, const NDArray& y, const NDArray& z, Extras p) {
  testCriterion(x, {y, p[1], p[2]}, z);
}

template <const MapKernel& Kernel>
void mapWithFalseValue(const NDArray& x, const NDArray& y, const NDArray& z, Extras p) {
  map(Kernel, {x, y}, {z}, {p.empty() ? 0 : p[0]});
}

/// One formula has a different number, or none, in each of the three classes.
struct Row {
  int scalar;
  int pairwise;
  int broadcast;
  TwoOperandFunction function;
};

using S = scalar::Ops;
using P = pairwise::Ops;
using B = broadcast::Ops;

constexpr int kNone = -1;
constexpr int kNumberLimit = 50;

// clang-format off
constexpr Row kRows[] = {
    {S::Add, P::Add, B::Add, add},
    {S::Subtract, P::Subtract, B::Subtract, subtract},
    {S::Multiply, P::Multiply, B::Multiply, multiply},
    {S::Divide, P::Divide, B::Divide, divide},
    {S::ReverseDivide, P::ReverseDivide, B::ReverseDivide, swapped<divide>},
    {S::ReverseSubtract, P::ReverseSubtract, B::ReverseSubtract,
     swapped<subtract>},
    {S::CopyPws, P::CopyPws, B::CopyPws, copySecond},
    {kNone, P::Copy2, kNone, copySecond},
    {S::MaxPairwise, P::MaxPairwise, B::MaxPairwise, mapPair<formula::maximum>},
    {S::MinPairwise, P::MinPairwise, B::MinPairwise, mapPair<formula::minimum>},
    {S::AMaxPairwise, P::AMaxPairwise, B::AMaxPairwise, mapPair<formula::largerMagnitude>},
    {S::AMinPairwise, P::AMinPairwise, B::AMinPairwise, mapPair<formula::smallerMagnitude>},
    {S::Pow, P::Pow, B::Pow, power},
    {S::ReversePow, kNone, kNone, swapped<power>},
    {S::PowDerivative, P::PowDerivative, B::PowDerivative, powerDerivative},
    {S::SquaredSubtract, P::SquaredSubtract, B::SquaredSubtract,
     mapPair<formula::squaredDifference>},
    {S::SquaredReverseSubtract, kNone, kNone, mapPair<formula::squaredDifference>},
    {S::SafeDivide, P::SafeDivide, B::SafeDivide, divideOrZero},
    {S::DivideNoNan, P::DivideNoNan, B::DivideNoNan, divideOrZero},
    {S::FloorDiv, P::FloorDiv, B::FloorDiv, flooredDivide},
    {S::Mod, P::Mod, B::Mod, modulo},
    {S::FloorMod, P::FloorMod, B::FloorMod, flooredRemainder},
    {S::FMod, P::FMod, kNone, truncatedRemainder},
    {S::Remainder, P::Remainder, kNone, nearestRemainder},
    {S::TruncateDiv, P::TruncateDiv, B::TruncateDiv, truncatedDivide},
    {S::TruncateMod, P::TruncateMod, kNone, truncatedRemainder},
    {S::ReverseMod, P::ReverseMod, B::ReverseMod, swapped<truncatedRemainder>},
    {S::Atan2, P::Atan2, B::Atan2, swapped<mapRealPair<formula::atan2>>},
    {S::LogicalOr, P::LogicalOr, B::LogicalOr, mapPair<formula::numericOr>},
    {S::LogicalXor, P::LogicalXor, B::LogicalXor, mapPair<formula::numericXor>},
    {S::LogicalNot, P::LogicalNot, B::LogicalNot, logicalNand},
    {S::LogicalAnd, P::LogicalAnd, B::LogicalAnd, mapPair<formula::numericAnd>},
    {S::IGamma, P::IGamma, B::IGamma, mapRealPair<formula::lowerGamma>},
    {S::IGammac, P::IGammac, B::IGammac, mapRealPair<formula::upperGamma>},
    {S::ReplaceNans, P::ReplaceNans, kNone, replaceNan},
    {S::CompareAndSet, P::CompareAndSet, kNone, compareAndSet},
    {kNone, P::CompareAndReplace, kNone, compareAndReplace},
    {kNone, P::Axpy, kNone, axpy},
    {kNone, P::RelativeError, kNone, mapRealPair<formula::relativeError>},
    {kNone, P::BinaryRelativeError, kNone, exceedsRelativeError},
    {kNone, P::BinaryMinimumAbsoluteRelativeError, kNone, exceedsBothErrors},
    {kNone, P::LogPoissonLoss, kNone, mapRealPair<formula::logPoisson>},
    {kNone, P::LogPoissonLossFull, kNone, mapRealPair<formula::fullLogPoisson>},
    {S::ELU, kNone, kNone, elu},
    {S::ELUDerivative, kNone, kNone, eluDerivative},
    {S::SXELogitsSmoother, kNone, kNone, mapRealPair<formula::smoothLabel>},
    {S::LeakyRELU, kNone, kNone, mapPair<formula::leakyRelu>},
    {S::LeakyRELUDerivative, kNone, kNone, leakyReluDerivative},
    {S::LogX, kNone, kNone, mapRealPair<formula::logToBase>},
    {S::RELU, kNone, kNone, swapped<mapPair<formula::maximum>>},
    {S::RELU6, kNone, kNone, relu6},
    {S::Step, kNone, kNone, swapped<mapPair<formula::less>>},
    {S::RELUDerivative, kNone, kNone, swapped<mapPair<formula::less>>},
    {S::LstmClip, kNone, kNone, clipSymmetrically},
};
// clang-format on

template <int Row::*Column>
TwoOperandFunction lookUp(int number, const char* className) {
  static constexpr auto kByNumber = [] {
    std::array<TwoOperandFunction, kNumberLimit> functions;
    for (const Row& row : kRows) {
      if (row.*Column != kNone) functions[row.*Column] = row.function;
    }
    return functions;
  }();

  require(number >= 0 && number < kNumberLimit && kByNumber[number], "there is no {} op {}",
          std::string_view(className), number);
  return kByNumber[number];
}

}  // namespace

TwoOperandFunction functionFor(scalar::Ops op) {
  return lookUp<&Row::scalar>(op, "scalar");
}

TwoOperandFunction functionFor(pairwise::Ops op) {
  return lookUp<&Row::pairwise>(op, "pairwise");
}

TwoOperandFunction functionFor(broadcast::Ops op) {
  return lookUp<&Row::broadcast>(op, "broadcast");
}

TwoOperandFunction functionFor(scalar::BoolOps op) {
  using enum scalar::BoolOps;
  switch (op) {
    case EqualTo: return mapPair<formula::equal>;
    case GreaterThan: return swapped<mapPair<formula::less>>;
    case LessThan: return mapPair<formula::less>;
    case Epsilon: return areAlmostEqual;
    case GreaterThanOrEqual: return swapped<mapPair<formula::lessOrEqual>>;
    case MatchCondition: return matchCondition;
    case NotEqualTo:
    case Not: return mapPair<formula::notEqual>;
    case And: return mapWithFalseValue<formula::logicalAnd>;
    case Or: return mapWithFalseValue<formula::logicalOr>;
    case Xor: return mapWithFalseValue<formula::logicalXor>;
    case LessThanOrEqual: return mapPair<formula::lessOrEqual>;
  }
  fail("there is no two-operand test {}", static_cast<int>(op));
}

TwoOperandFunction functionFor(scalar::IntOps op) {
  using enum scalar::IntOps;
  switch (op) {
    case ShiftLeft: return mapPair<formula::shiftLeft>;
    case ShiftRight: return mapPair<formula::shiftRight>;
    case CyclicShiftLeft: return mapPair<formula::rotateLeft>;
    case CyclicShiftRight: return mapPair<formula::rotateRight>;
    case IntAnd: return mapPair<formula::bitwiseAnd>;
    case IntOr: return mapPair<formula::bitwiseOr>;
    case IntXor: return mapPair<formula::bitwiseXor>;
  }
  fail("there is no integer op {}", static_cast<int>(op));
}

}  // namespace sd::numbered
