// A careless call either works or is refused by name. Under sanitizers this finds missing checks.
#include <array>
#include <limits>
#include <random>

#include "every_op/generic_test.h"

namespace sd::test {
namespace {

constexpr int kRounds = 120;
constexpr LongType kLargestOutput = 1 << 18;

constexpr auto kOddInts =
    std::to_array<LongType>({0, 1, 2, 3, 7, 40, -1, -2, -9, std::numeric_limits<LongType>::min(),
                             std::numeric_limits<LongType>::max()});
constexpr auto kOddFloats = std::to_array<double>({0, -1, 0.5, 3, 1e300, kInf, -kInf, kNan});
constexpr auto kTypes = std::to_array<DataType>({ALL_NUMBERS_AND_BOOL});

class Mistakes {
 public:
  explicit Mistakes(unsigned seed) : engine_(seed) {}

  void makeOne(Call& call) {
    switch (below(8)) {
      case 0: return spoil(call.floats, oneOf(kOddFloats));
      case 1: return spoil(call.bools, below(2) == 0);
      case 2:
      case 3: return spoil(call.ints, oneOf(kOddInts));
      case 4: return spoil(call.inputs, call.inputs.empty() ? NDArray() : oneOf(call.inputs).dup());
      default:
        if (!call.inputs.empty()) spoil(call.inputs[below(std::ssize(call.inputs))]);
    }
  }

 private:
  LongType below(LongType limit) { return static_cast<LongType>(engine_() % limit); }

  template <class List>
  const typename List::value_type& oneOf(const List& list) {
    return list[below(std::ssize(list))];
  }

  template <class T>
  void spoil(std::vector<T>& list, T odd) {
    const LongType choice = below(5);
    if (choice == 0 || list.empty()) {
      list.push_back(std::move(odd));
    } else if (choice == 1) {
      list.pop_back();
    } else {
      list[below(std::ssize(list))] = std::move(odd);
    }
  }

  void spoil(NDArray& array) {
    const LongType choice = below(6);
    if (choice == 0 || array.isEmpty() || isString(array.dataType())) {
      array = below(2) == 0 ? NDArray() : NDArray::scalar(1, oneOf(kTypes));
    } else if (choice == 1) {
      array = array.cast(oneOf(kTypes));
    } else if (choice == 2 && isFloat(array.dataType())) {
      array.p(below(array.lengthOf()), oneOf(kOddFloats));
    } else if (choice == 2) {
      array.p(below(array.lengthOf()), oneOf(kOddInts));
    } else {
      std::vector<LongType> dims(array.dims().begin(), array.dims().end());
      spoil(dims, below(4));
      array = Sampler(0, array.dataType()).data(dims);
    }
  }

  std::mt19937_64 engine_;
};

bool hasSmallOutputs(const std::string& op, Context& block) {
  const std::unique_ptr<ShapeList> shapes = opNamed(op).outputShapes(block);
  for (int k = 0; k < shapes->size(); ++k) {
    if (shapes->shape(k).length() > kLargestOutput) return false;
  }
  return true;
}

GENERIC_TEST(SurvivesMisuse, hasSamples) {
  const std::vector<Sample> samples = usualSamples(op);
  ASSERT_FALSE(samples.empty());

  Mistakes mistakes(GTEST_FLAG_GET(random_seed));
  for (int round = 0; round < kRounds; ++round) {
    Call call = samples[round % samples.size()].call;
    for (int k = 0; k <= round % 2; ++k) mistakes.makeOne(call);

    try {
      Context block;
      load(block, call);
      if (hasSmallOutputs(op, block)) execute(op, block);
    } catch (const Error& error) {
      EXPECT_TRUE(std::string_view(error.what()).starts_with(op + ": ")) << error.what();
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
      // An honest answer to a huge size.
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what() << " from " << textOf(call);
    }
  }
}

}  // namespace
}  // namespace sd::test
