// Results do not depend on where the elements lie, or on what the outputs held.
#include <algorithm>
#include <cstring>

#include "every_op/generic_test.h"
#include "ndops/views.h"

namespace sd::test {
namespace {

enum class Layout { RowMajor, ColumnMajor, Spaced, Reversed };

// All ones: NaN in every float type.
constexpr int kUnwritten = 0xFF;

/// An array in some layout, in the middle of memory that nobody may touch.
class GuardedArray {
 public:
  GuardedArray(const NDArray& model, Layout layout) {
    // Strings have no layout.
    if (model.isEmpty() || isString(model.dataType())) {
      array_ = model.dup();
      return;
    }

    const int rank = model.rankOf();
    const LongType step = layout == Layout::Spaced && rank > 0 ? 2 : 1;
    Dims dims = model.dims();
    if (rank > 0) dims.back() *= step;
    const Shape dense(model.dataType(), dims, layout == Layout::ColumnMajor ? 'f' : 'c');

    memory_ = NDArray('c', {dense.length() + 2 * kMargin}, model.dataType());
    std::memset(memory_.bytes(), kUnwritten, byteCount());
    array_ = memory_.view(dense, kMargin);

    if (step > 1) array_ = views::slice(array_, rank - 1, 0, model.sizeAt(-1), step);
    for (int axis = 0; layout == Layout::Reversed && axis < rank; ++axis) {
      array_ = views::slice(array_, axis, dims[axis] - 1, dims[axis], -1);
    }
  }

  NDArray view() const { return array_.view(); }

  /// Overwrites the array's own elements.
  bool isGuardIntact() const {
    if (memory_.isEmpty()) return true;

    array_.assign(memory_.view(Shape::scalar(memory_.dataType())));
    const std::byte* first = memory_.bytes();
    const int width = elementSize(memory_.dataType());
    return std::memcmp(first, first + width, byteCount() - width) == 0;
  }

 private:
  static constexpr LongType kMargin = 67;

  LongType byteCount() const { return memory_.lengthOf() * elementSize(memory_.dataType()); }

  NDArray memory_;
  NDArray array_;
};

void checkLayouts(const std::string& op, const Sample& sample, const Arrays& expected,
                  Layout inputLayout, Layout outputLayout) {
  SCOPED_TRACE(testing::Message() << "layouts " << static_cast<int>(inputLayout) << " to "
                                  << static_cast<int>(outputLayout));
  Call call = sample.call;
  for (NDArray& input : call.inputs) {
    if (isString(input.dataType())) continue;

    NDArray moved = GuardedArray(input, inputLayout).view();
    moved.assign(input);
    input = std::move(moved);
  }

  std::vector<GuardedArray> guarded;
  Arrays outputs;
  for (const NDArray& model : expected) {
    outputs.push_back(guarded.emplace_back(model, outputLayout).view());
  }

  runInto(op, call, outputs);
  expectAlike(outputs, expected, sample);
  for (const GuardedArray& output : guarded) {
    EXPECT_TRUE(output.isGuardIntact()) << textOf(sample.call);
  }
  for (std::size_t k = 0; k < call.inputs.size(); ++k) {
    EXPECT_TRUE(isEqual(call.inputs[k], sample.call.inputs[k])) << "input " << k << " changed";
  }
}

GENERIC_TEST(TakesAnyLayout, hasSamples) {
  using enum Layout;
  for (const Sample& sample : usualSamples(op)) {
    const Arrays expected = runAll(op, Call(sample.call));
    checkLayouts(op, sample, expected, RowMajor, RowMajor);
    for (const Layout layout : {ColumnMajor, Spaced, Reversed}) {
      checkLayouts(op, sample, expected, layout, layout);
      checkLayouts(op, sample, expected, layout, RowMajor);
      checkLayouts(op, sample, expected, RowMajor, layout);
    }
  }
}

/// A model's Expand copies nothing, so any op may get strides of 0.
GENERIC_TEST(TakesBroadcastInputs, hasSamples) {
  for (const Sample& sample : usualSamples(op)) {
    for (const int axis : {0, -1}) {
      Call call = sample.call;
      for (NDArray& input : call.inputs) {
        if (!input.isR() || input.isEmpty() || input.rankOf() == 0) continue;

        const NDArray first = views::slice(input, normalizeAxis(axis, input.rankOf()), 0, 1);
        input = views::broadcast(first, input.dims());
      }

      // Repeated values may be refused, as a singular matrix is.
      if (const std::optional<Arrays> expected = tryRun(op, Call(call))) {
        expectAlike(runAll(op, call), *expected, sample);
      }
    }
  }
}

GENERIC_TEST(TakesAnInputAsAnOutput, hasSamples) {
  for (const Sample& sample : usualSamples(op)) {
    const Arrays expected = runAll(op, sample.call);

    for (std::size_t in = 0; in < sample.call.inputs.size(); ++in) {
      for (std::size_t out = 0; out < expected.size(); ++out) {
        const NDArray& input = sample.call.inputs[in];
        const NDArray& output = expected[out];
        if (input.dataType() != output.dataType() || !input.isSameShape(output)) continue;

        SCOPED_TRACE(testing::Message() << "input " << in << " is output " << out);
        const Call call = sample.call;
        Arrays outputs = expected;
        outputs[out] = call.inputs[in].view();
        runInto(op, call, outputs);
        expectAlike(outputs, expected, sample);
      }
    }
  }
}

GENERIC_TEST(TakesOrRefusesEmptyArrays, hasSamples) {
  for (const Sample& sample : usualSamples(op, 0)) {
    if (const std::optional<Arrays> expected = tryRun(op, sample.call)) {
      checkLayouts(op, sample, *expected, Layout::RowMajor, Layout::RowMajor);
    } else {
      EXPECT_TRUE(refuses(op, sample.call, ""));
    }
  }
}

}  // namespace
}  // namespace sd::test
