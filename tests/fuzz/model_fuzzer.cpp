// Any bytes as an ONNX file. It is refused or loads, and then a run is refused or gives results.
#include <algorithm>
#include <cstdlib>

#include "fuzz/protobuf_mutator.h"
#include "ndops/model.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace {

constexpr sd::LongType kMostInputElements = 1 << 14;

/// Zeros, ones and twos, which are valid as most indices and sizes.
sd::NDArray inputFor(const sd::ModelPort& port) {
  std::vector<sd::LongType> dims;
  for (const auto& axis : port.shape.value_or(std::vector<sd::ModelPort::Axis>())) {
    dims.push_back(axis.extent < 0 ? 2 : axis.extent);
  }
  const sd::Shape shape(port.dtype.value_or(sd::FLOAT32), dims);
  sd::require(shape.length() <= kMostInputElements, "the input is too large to try");

  sd::NDArray input(shape);
  for (sd::LongType k = 0; k < input.lengthOf(); ++k) input.p(k, (k + 1) % 3);
  return input;
}

void loadAndRun(std::span<const std::uint8_t> file) {
  const sd::Model model = sd::Model::fromBytes(std::as_bytes(file));

  sd::Model::Values inputs;
  for (const sd::ModelPort& port : model.inputs()) {
    sd::NDArray input = inputFor(port);
    inputs.emplace_back(port.name, port.isSequence ? sd::ModelValue(std::vector{input, input})
                                                   : sd::ModelValue(std::move(input)));
  }
  if (model.run(inputs).size() != model.outputs().size()) std::abort();
}

}  // namespace

/// A huge result is a failed allocation, which the library must report. libFuzzer needs 21 MB.
extern "C" const char* __asan_default_options() {
  return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

/// The memory pool links its freed blocks through poisoned memory.
extern "C" const char* __lsan_default_options() {
  return "use_poisoned=1";
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t capacity, unsigned seed) {
  const std::string mutant = sd::test::ProtobufMutator(seed).mutate({data, data + size});
  if (seed % 8 == 0 || mutant.size() > capacity) return LLVMFuzzerMutate(data, size, capacity);

  std::ranges::copy(mutant, data);
  return mutant.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    loadAndRun({data, size});
  } catch (const sd::Error&) {
    return 0;
  } catch (const std::bad_alloc&) {
    return 0;
  }
  return 0;
}
