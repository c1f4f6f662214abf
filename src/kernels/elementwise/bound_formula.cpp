#include "kernels/elementwise/bound_formula.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "kernels/moving/convert.h"
#include "ndops/dispatch.h"

namespace sd::kernels {

BoundFormula::BoundFormula(const MapKernel& kernel, DataType type, Constants constants)
    : loops_(*kernel.loops.current()), type_(computeType(type)), inputs_(kernel.signature.inputs) {
  loop_ = type_ < std::ssize(loops_.byType) ? loops_.byType[type_] : nullptr;
  require(loop_ != nullptr, "dtype {} is not supported", type);
  step_ = simd::kVectorBytes >> std::countr_zero(static_cast<unsigned>(elementSize(type_)));

  const int needed = kernel.signature.constants;
  require(std::ssize(constants) >= needed && needed <= kMaxConstants,
          "the formula takes {} parameters, got {}", needed, constants.size());
  if (needed > 0) convert(DOUBLE, constants.data(), type_, constants_, needed);
}

void BoundFormula::runTail(const std::byte* const* inputs, unsigned repeated,
                           std::byte* const* outputs, LongType start, LongType count) const {
  alignas(simd::kVectorBytes) std::byte padded[kMaxOperands][simd::kVectorBytes];
  const std::byte* paddedInputs[kMaxOperands];
  std::byte* paddedOutputs[kMaxOperands];

  // The padding repeats real values, so a formula meets nothing that the data does not hold.
  dispatchWidth(type_, [&]<class T>() {
    for (int k = 0; k < inputs_; ++k) {
      paddedInputs[k] = inputs[k];
      if (((repeated >> k) & 1U) != 0) continue;

      const T* rest = reinterpret_cast<const T*>(inputs[k]) + start;
      std::fill_n(reinterpret_cast<T*>(padded[k]), simd::kVectorBytes / sizeof(T), T{*rest});
      std::memcpy(padded[k], rest, count * sizeof(T));
      paddedInputs[k] = padded[k];
    }
  });
  for (int k = 0; k < loops_.outputs; ++k) paddedOutputs[k] = padded[inputs_ + k];

  runRows(paddedInputs, repeated, paddedOutputs, count, kOneRow);

  const int outputWidth = elementSize(outputType());
  for (int k = 0; k < loops_.outputs; ++k) {
    std::memcpy(outputs[k] + start * outputWidth, paddedOutputs[k], count * outputWidth);
  }
}

}  // namespace sd::kernels
