#include "kernels/elementwise/predicates.h"

#include "formulas/comparisons.h"
#include "formulas/conditions.h"
#include "kernels/reducing/reduce.h"

namespace sd::kernels {

bool anyOf(const MapKernel& test, Operands inputs, Constants constants) {
  if (inputs[0].isEmpty()) return false;

  std::uint8_t found = 0;
  reduce(Fold::Max, test, inputs, AxisSet::all(inputs[0].rankOf()),
         NDArray(&found, Shape::scalar(UINT8)), constants);
  return found != 0;
}

void testCriterion(const NDArray& values, const Criterion& criterion, const NDArray& z) {
  map(formula::meetsCondition, {values, criterion.comparand}, {z},
      {criterion.epsilon, formula::checkedMode(criterion.mode)});
}

void replaceWhere(const NDArray& tested, const Criterion& criterion, const NDArray& replacement,
                  const NDArray& x, const NDArray& z) {
  const NDArray isMet = NDArray::uninitialized(z.shape().dense(BOOL));
  testCriterion(tested, criterion, isMet);
  map(formula::select, {isMet, replacement, x}, {z}, {}, x.dataType());
}

}  // namespace sd::kernels
