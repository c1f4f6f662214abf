// The gamma function and its relatives.
#include "formulas/gamma.h"
#include "formulas/comparisons.h"
#include "formulas/conditions.h"
#include "kernels/elementwise/predicates.h"
#include "ops/common/formula_ops.h"

namespace sd::ops {
namespace {

using kernels::Literal;

/// NaN is not above anything.
void requireAllAbove(std::string_view name, const NDArray& array, double bound) {
  const bool fails = kernels::anyOf(formula::lessOrEqual, {array, Literal(bound)}) ||
                     kernels::anyOf(formula::isNan, {array});
  require(!fails, "every element of {} must be greater than {}", name, bound);
}

void requireProbabilities(const NDArray& x) {
  const auto isAnyOutside = [&](formula::Condition condition, double bound) {
    return kernels::anyOf(formula::meetsCondition, {x, Literal(bound)}, {0.0, modeOf(condition)});
  };
  using enum formula::Condition;
  require(!isAnyOutside(Less, 0) && !isAnyOutside(Greater, 1) && !isAnyOutside(Nan, 0),
          "every element of x must be in [0, 1]");
}

}  // namespace

MAP_OP_IMPL(lgamma, allowFloats, formula::logGamma) {
  describeMap(op, "log |gamma(x)|.");
  op.gradient("lgamma_bp").tensorflow("Lgamma");
}

MAP_GRADIENT_OP_IMPL(lgamma_bp, lgamma, formula::logGammaGradient);

MAP_OP_IMPL(digamma, allowFloats, formula::digamma) {
  describeMap(op, "The derivative of lgamma; +infinity at its poles.");
  op.gradient("digamma_bp").tensorflow("Digamma");
}

MAP_GRADIENT_OP_IMPL(digamma_bp, digamma, formula::digammaGradient);

CONFIGURABLE_OP_IMPL(polygamma, 2, 1, false, 0, 0) {
  const NDArray& n = block.input(0);
  const NDArray& x = block.input(1);
  requireShapeLike("x", x, "n", n);
  require(!kernels::anyOf(formula::less, {n, Literal(0)}), "the order n cannot be negative");
  require(!kernels::anyOf(formula::lessOrEqual, {x, Literal(0)}),
          "every element of x must be greater than 0");

  kernels::map(formula::polygamma, {n, x}, {block.output(0)}, {}, x.dataType());
  return Status::OK;
}

DECLARE_SYN(polyGamma, polygamma);
DECLARE_SYN(PolyGamma, polygamma);

DECLARE_TYPES(polygamma) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(polygamma) {
  op.summary("The n-th derivative of digamma at x.");
  op.input("n").input("x").output("y");
  op.gradient("polygamma_bp").tensorflow("Polygamma");
}

CONFIGURABLE_OP_IMPL(zeta, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray& q = block.input(1);
  requireShapeLike("q", q, "x", x);
  requireAllAbove("x", x, 1);
  requireAllAbove("q", q, 0);

  return applyBinary(block, mapPair<formula::hurwitzZeta>);
}

DECLARE_SYN(Zeta, zeta);

DECLARE_TYPES(zeta) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(zeta) {
  op.summary("The Hurwitz zeta function: the sum of (q + k)^-x over k = 0, 1, and so on.");
  op.input("x").input("q").output("y");
  op.gradient("zeta_bp").tensorflow("Zeta");
}

BINARY_OP_IMPL(igamma, allowFloats, mapPair<formula::lowerGamma>) {
  op.summary("The regularised lower incomplete gamma function P(a, x).");
  op.input("a").input("x").output("y");
  op.gradient("igamma_bp").tensorflow("Igamma");
}

BINARY_OP_IMPL(igammac, allowFloats, mapPair<formula::upperGamma>) {
  op.summary("The regularised upper incomplete gamma function 1 - P(a, x).");
  op.input("a").input("x").output("y");
  op.gradient("igammac_bp").tensorflow("Igammac");
}

CONFIGURABLE_OP_IMPL(betainc, 3, 1, false, 0, 0) {
  const NDArray& a = block.input(0);
  const NDArray& b = block.input(1);
  const NDArray& x = block.input(2);
  if (x.isEmpty() && a.isEmpty()) return Status::OK;

  requireArrayLike("b", b, "a", a);
  requireArrayLike("x", x, "a", a);
  requireAllAbove("a", a, 0);
  requireAllAbove("b", b, 0);
  requireProbabilities(x);

  kernels::map(formula::incompleteBeta, {a, b, x}, {block.output(0)});
  return Status::OK;
}

DECLARE_SYN(BetaInc, betainc);
DECLARE_SYN(betaInc, betainc);

DECLARE_TYPES(betainc) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(betainc) {
  op.summary("The regularised incomplete beta function.");
  op.input("a").input("b").input("x").output("y");
  op.gradient("betainc_bp").tensorflow("Betainc");
}

}  // namespace sd::ops
