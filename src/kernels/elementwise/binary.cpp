#include "kernels/elementwise/binary.h"

#include "formulas/arithmetic.h"
#include "formulas/comparisons.h"
#include "formulas/division.h"
#include "formulas/power.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/moving/copy.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

bool hasIntegerWork(const NDArray& x, const NDArray& z) {
  return !isFloat(x.dataType()) && !z.isEmpty();
}

void requireNonzeroDivisor(const NDArray& y, const NDArray& z) {
  require(!hasIntegerWork(y, z) || !anyOf(formula::equal, {y, Literal(0)}),
          "integer division by zero");
}

void requireQuotientInRange(const NDArray& x, const NDArray& y, const NDArray& z) {
  // Narrower quotients wrap, as in libnd4j.
  if (z.isEmpty() || (x.dataType() != INT32 && x.dataType() != INT64)) return;

  require(!anyOf(formula::quotientOverflows, {views::broadcast(x, z.dims()), y}),
          "dividing the smallest {} by -1 overflows", x.dataType());
}

void mapQuotient(const MapKernel& kernel, const NDArray& x, const NDArray& y, const NDArray& z) {
  requireNonzeroDivisor(y, z);
  requireQuotientInRange(x, y, z);
  map(kernel, {x, y}, {z});
}

void mapRemainder(const MapKernel& kernel, const NDArray& x, const NDArray& y, const NDArray& z) {
  requireNonzeroDivisor(y, z);
  map(kernel, {x, y}, {z});
}

void requireDefinedPower(const NDArray& x, const NDArray& y, const NDArray& z) {
  if (!hasIntegerWork(x, z)) return;

  require(!anyOf(formula::powerDividesByZero, {views::broadcast(x, z.dims()), y}),
          "integer division by zero: 0 has a negative exponent");
}

}  // namespace

void divide(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapQuotient(isFloat(x.dataType()) ? formula::quotient : formula::truncatedQuotient, x, y, z);
}

void divideOrZero(const NDArray& x, const NDArray& y, const NDArray& z) {
  requireQuotientInRange(x, y, z);
  map(formula::safeQuotient, {x, y}, {z});
}

void truncatedDivide(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapQuotient(formula::truncatedQuotient, x, y, z);
}

void flooredDivide(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapQuotient(formula::flooredQuotient, x, y, z);
}

void modulo(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapQuotient(isFloat(x.dataType()) ? formula::modulo : formula::flooredRemainder, x, y, z);
}

void truncatedRemainder(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapRemainder(formula::truncatedRemainder, x, y, z);
}

void flooredRemainder(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapRemainder(formula::flooredRemainder, x, y, z);
}

void nearestRemainder(const NDArray& x, const NDArray& y, const NDArray& z) {
  mapRemainder(formula::nearestRemainder, x, y, z);
}

void power(const NDArray& x, const NDArray& y, const NDArray& z) {
  // By far the commonest exponent.
  if (y.lengthOf() == 1 && y.e<double>(0) == 2) return map(formula::square, {x}, {z});

  requireDefinedPower(x, y, z);
  map(formula::power, {x, y}, {z});
}

void powerDerivative(const NDArray& x, const NDArray& y, const NDArray& z) {
  requireDefinedPower(x, y, z);
  map(formula::powerDerivative, {x, y}, {z});
}

void replaceNan(const NDArray& x, const NDArray& y, const NDArray& z) {
  if (!isFloat(x.dataType())) return copy(x, z);
  map(formula::replaceNan, {x, y}, {z});
}

}  // namespace sd::kernels
