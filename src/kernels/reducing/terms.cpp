#include "kernels/reducing/terms.h"

#include "kernels/reducing/flags.h"

namespace sd::kernels {

const std::byte* Terms::runFormula(const Plane* planes, Extent extent) {
  const std::byte* in[kMaxOperands];
  unsigned repeated = 0;
  for (int k = 0; k < inputs(); ++k) {
    in[k] = staging_.input(k, planes[k], extent, formula_->inputType(), repeated);
  }

  std::byte* terms = staging_.tile(inputs());
  formula_->run(in, repeated, &terms, extent.rows * extent.columns);
  return terms;
}

const std::byte* Terms::countOfTrue(const Plane* planes, Extent extent) {
  const LongType count = countFlags(runFormula(planes, extent), extent.rows * extent.columns);

  std::byte* converted = staging_.tile(inputs() + 1);
  convert(INT64, &count, type_, converted, 1);
  return converted;
}

const std::byte* Terms::evaluate(const Plane* planes, Extent extent) {
  const std::byte* terms = runFormula(planes, extent);

  // Bools and integers of one width convert without a change to their bits.
  const DataType given = formula_->outputType();
  const bool isIntegral = !isFloat(given) && !isFloat(type_);
  if (given == type_ || (isIntegral && elementSize(given) == elementSize(type_))) return terms;

  std::byte* converted = staging_.tile(inputs() + 1);
  convert(given, terms, type_, converted, extent.rows * extent.columns);
  return converted;
}

}  // namespace sd::kernels
