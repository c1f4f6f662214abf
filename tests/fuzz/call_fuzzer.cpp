// Any op through the C API. A call starts as one of the op's test samples, since a random one would
// seldom get past the checks, and then has its shapes, dtypes, values and arguments spoilt.
#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <limits>

#include "c_api/handles.h"
#include "every_op/generic_test.h"
#include "ndops/op_registrator.h"
#include "ndops/views.h"

namespace sd::test {
namespace {

constexpr DataType kTypes[] = {ALL_NUMBERS_AND_BOOL};

class Spoiler {
 public:
  Spoiler(const std::uint8_t* data, std::size_t size) : source_(data, size) {}

  template <class List>
  auto&& oneOf(List&& list) {
    return list[upTo(static_cast<int>(std::size(list)) - 1)];
  }

  int upTo(int last) { return source_.ConsumeIntegralInRange(0, last); }

  void spoil(Call& call) {
    switch (upTo(7)) {
      case 0: return change(call.floats, real());
      case 1: return change(call.ints, integer());
      case 2: return change(call.bools, upTo(1) == 1);
      case 3:
        return change(call.dtypes, upTo(7) > 0 ? oneOf(kTypes) : static_cast<DataType>(upTo(60)));
      case 4: return change(call.inputs, Sampler(0, oneOf(kTypes)).data(anyDims()));
      case 5: return resize(call.inputs, 1 + upTo(5), size());
      default:
        if (!call.inputs.empty()) spoil(oneOf(call.inputs));
    }
  }

  void spoil(NDArray& array) {
    if (array.isS()) return;

    const int axis = array.rankOf() > 0 ? upTo(array.rankOf() - 1) : -1;
    const int choice = upTo(axis < 0 ? 4 : 8);
    if (choice == 0) array = array.cast(oneOf(kTypes));
    if (choice == 1) array = NDArray(Shape::shapeless(array.dataType()));
    if (choice == 2 && array.rankOf() < 8) array = views::insertAxis(array, upTo(array.rankOf()));
    if (choice == 3 && !array.isEmpty()) array.p(position(array), real());
    if (choice == 4 && !array.isEmpty()) array.p(position(array), integer());
    if (choice == 5) array = array.dup('f');
    if (choice == 6 && !array.isEmpty()) array = views::pick(array, axis, 0);
    if (choice == 7 && !array.isEmpty()) {
      array = views::slice(array, axis, array.sizeAt(axis) - 1, array.sizeAt(axis), -1);
    }
    if (choice == 8) {
      Dims dims = array.dims();
      dims[axis] = upTo(19);
      array = Sampler(0, array.dataType()).data(dims);
    }
  }

 private:
  /// Changes one size wherever it occurs, so that the inputs still fit each other.
  static void resize(Arrays& inputs, LongType from, LongType to) {
    for (NDArray& input : inputs) {
      if (input.isS() || std::ranges::count(input.dims(), from) == 0) continue;

      Dims dims = input.dims();
      std::ranges::replace(dims, from, to);
      if (productOf(dims) < 100'000) input = Sampler(0, input.dataType()).data(dims);
    }
  }

  /// Appends the value, overwrites an entry with it, or drops the last entry instead.
  template <class List, class Value>
  void change(List& list, Value value) {
    const int index = upTo(static_cast<int>(list.size()) + 1);
    if (index < std::ssize(list)) {
      list[index] = std::move(value);
    } else if (index == std::ssize(list)) {
      list.push_back(std::move(value));
    } else if (!list.empty()) {
      list.pop_back();
    }
  }

  LongType integer() {
    using Limits = std::numeric_limits<LongType>;
    static constexpr LongType kExtremes[] = {
        Limits::min(), Limits::max(), -(1LL << 31), (1LL << 31) - 1, 1LL << 32, 1LL << 62, -99, 64,
        1000};
    return upTo(3) > 0 ? upTo(15) - 5 : oneOf(kExtremes);
  }

  /// Only an empty array can take the huge one.
  LongType size() { return oneOf(std::array<LongType, 7>{0, 1, 2, 7, 33, 65, 1LL << 40}); }

  double real() {
    static constexpr double kExtremes[] = {kNan, kInf, -kInf, 1e300, -1e38, 1e-40, -0.0, 1e10};
    return upTo(1) > 0 ? (upTo(32) - 16) / 4.0 : oneOf(kExtremes);
  }

  Dims anyDims() {
    Dims dims;
    for (int rank = upTo(5); rank > 0; --rank) dims.push_back(upTo(5));
    return dims;
  }

  LongType position(const NDArray& array) {
    return source_.ConsumeIntegralInRange<LongType>(0, array.lengthOf() - 1);
  }

  FuzzedDataProvider source_;
};

const std::vector<std::string>& opsWithSamples() {
  static const auto names = [] {
    std::vector<std::string> list;
    for (const char* name : ops::OpRegistrator::getInstance().getAllNames()) {
      if (*opNamed(name).getOpName() == name && hasSamples(name)) list.emplace_back(name);
    }
    return list;
  }();
  return names;
}

/// Handles onto arrays, which must outlive them. One that the C API cannot spell is an empty
/// vector.
class Handles {
 public:
  explicit Handles(const Arrays& arrays) {
    for (const NDArray& array : arrays) {
      const Shape shape =
          array.shape().isShapeless() ? Shape::vector(array.dataType(), 0) : array.shape();
      const auto* dims = reinterpret_cast<const std::int64_t*>(shape.dims().data());
      const auto* strides = reinterpret_cast<const std::int64_t*>(shape.strides().data());
      ndops_array*& handle = pointers.emplace_back();

      const std::vector<const char*> texts(array.isS() ? shape.length() : 0, "two words");
      ndops_error_free(
          array.isS() ? ndops_array_from_strings(texts.data(), nullptr, shape.rank(), dims, &handle)
                      : ndops_array_wrap(array.bytes(), array.dataType(), shape.rank(), dims,
                                         strides, &handle));
      owners_.emplace_back(handle);
    }
  }

  std::vector<ndops_array*> pointers;

 private:
  std::vector<ArrayHandle> owners_;
};

void runThroughTheCApi(const std::string& op, const Call& call, const Arrays& outputs) {
  const Handles inputHandles(call.inputs);
  const Handles outputHandles(outputs);
  std::array<bool, 64> bools = {};
  std::ranges::copy(call.bools, bools.begin());

  const ndops_arguments arguments = {inputHandles.pointers.data(),
                                     call.inputs.size(),
                                     outputHandles.pointers.data(),
                                     outputs.size(),
                                     call.floats.data(),
                                     call.floats.size(),
                                     reinterpret_cast<const std::int64_t*>(call.ints.data()),
                                     call.ints.size(),
                                     bools.data(),
                                     call.bools.size(),
                                     reinterpret_cast<const ndops_dtype*>(call.dtypes.data()),
                                     call.dtypes.size()};

  ndops_call* handle = nullptr;
  ndops_error_free(ndops_call_new(op.c_str(), &handle));
  const CallHandle owner(handle);
  ndops_error_free(ndops_call_seed(handle, 1));
  ndops_error_free(ndops_call_run(handle, &arguments));
}

void fuzz(Spoiler& spoiler) {
  const std::string& op = spoiler.oneOf(opsWithSamples());
  const DataType type = spoiler.upTo(3) > 0 ? FLOAT32 : spoiler.oneOf(kTypes);
  std::vector<Sample> samples = samplesOf(op, spoiler.oneOf(std::array{3, 0, 1, 2, 5, 17}), type);
  if (samples.empty()) return;

  Call& call = spoiler.oneOf(samples).call;
  for (int changes = spoiler.upTo(4); changes > 0; --changes) spoiler.spoil(call);

  if (std::getenv("NDOPS_PRINT_CALL") != nullptr) std::cerr << op << ": " << textOf(call) << '\n';

  // Some callers bring their outputs, which may be wrong too, or be an input.
  Arrays outputs = spoiler.upTo(3) == 3 ? tryRun(op, call).value_or(Arrays()) : Arrays();
  if (!outputs.empty() && outputs[0].lengthOf() < 10'000) {
    if (spoiler.upTo(3) == 3 && !call.inputs.empty()) {
      outputs[0] = spoiler.oneOf(call.inputs).view();
    }
    if (spoiler.upTo(1) == 1) spoiler.spoil(spoiler.oneOf(outputs));
  }
  runThroughTheCApi(op, call, outputs);
}

}  // namespace
}  // namespace sd::test

/// A huge result is a failed allocation, which the library must report. libFuzzer needs 21 MB.
extern "C" const char* __asan_default_options() {
  return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

/// The memory pool links its freed blocks through poisoned memory.
extern "C" const char* __lsan_default_options() {
  return "use_poisoned=1";
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sd::test::Spoiler spoiler(data, size);
  try {
    sd::test::fuzz(spoiler);
  } catch (const sd::Error&) {  // NOLINT(bugprone-empty-catch): this call could not be put together
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  }
  return 0;
}
