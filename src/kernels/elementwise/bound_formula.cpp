#include "kernels/elementwise/bound_formula.h"

#include <bit>
#include <cstdint>
#include <cstring>

#include "kernels/moving/convert.h"

namespace sd::kernels {

void splat(const std::byte* element, int width, std::byte* vector) {
  const auto read = [element](auto value) {
    std::memcpy(&value, element, sizeof(value));
    return ~std::uint64_t{0} / static_cast<decltype(value)>(-1) * value;
  };
  const std::uint64_t pattern = width == 4   ? read(std::uint32_t{})
                                : width == 8 ? read(std::uint64_t{})
                                : width == 2 ? read(std::uint16_t{})
                                             : read(std::uint8_t{});

  for (int k = 0; k < simd::kVectorBytes; k += sizeof(pattern)) {
    std::memcpy(vector + k, &pattern, sizeof(pattern));
  }
}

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
  const int width = elementSize(type_);
  for (int k = 0; k < inputs_; ++k) {
    paddedInputs[k] = inputs[k];
    if (((repeated >> k) & 1U) != 0) continue;

    splat(inputs[k] + start * width, width, padded[k]);
    std::memcpy(padded[k], inputs[k] + start * width, count * width);
    paddedInputs[k] = padded[k];
  }
  for (int k = 0; k < loops_.outputs; ++k) paddedOutputs[k] = padded[inputs_ + k];

  loop_(paddedInputs, repeated, paddedOutputs, constants_, count);

  const int outputWidth = elementSize(outputType());
  for (int k = 0; k < loops_.outputs; ++k) {
    std::memcpy(outputs[k] + start * outputWidth, paddedOutputs[k], count * outputWidth);
  }
}

}  // namespace sd::kernels
