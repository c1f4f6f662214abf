#include <algorithm>
#include <numeric>

#include "kernels/indexing/gather.h"
#include "ops/common/string_numbers.h"
#include "ops/indexing/sort_keys.h"

namespace sd::ops {
namespace {

/// The slices of input 0 in groups of equal ones, in the order of the result.
class SliceGroups {
 public:
  struct Group {
    /// Where its slices start in the sorted order, and how many they are.
    LongType start;
    LongType count;
  };

  explicit SliceGroups(const Context& block) {
    const NDArray& x = block.input(0);
    NDArray slices = x.isS() ? ranksOfStrings(x) : x.view();
    LongType count = x.lengthOf();
    axes_ = {0, x.rankOf()};
    if (block.numI() > 0) {
      axes_ = {normalizeAxis(block.intArg(0), x.rankOf())};
      count = x.sizeAt(axes_.first);
      slices =
          views::moveToBack(slices, AxisSet::of({axes_.first}, x.rankOf()).complement(x.rankOf()));
    }
    if (count > 0) group(indexing::keysOf(slices), count);

    if (!block.boolArg(0, true)) {
      std::ranges::sort(groups_, {}, [&](const Group& each) { return sorted_[each.start]; });
    }
  }

  ShapeList* outputShapes(Context& block) const {
    const NDArray& x = block.input(0);
    const LongType count = std::ssize(groups_);
    const Shape perGroup = Shape::vector(INT64, count);
    return block.outputShapes(
        Shape(x.dataType(), kernels::withIndexedAxes(x.dims(), axes_, {count})), perGroup,
        Shape::vector(INT64, std::ssize(sorted_)), perGroup);
  }

  void write(Context& block) const {
    PoolVector<LongType> firsts;
    PoolVector<LongType> inverse(sorted_.size());
    PoolVector<LongType> counts;
    for (const auto [start, count] : groups_) {
      for (LongType k = start; k < start + count; ++k) inverse[sorted_[k]] = std::ssize(firsts);
      firsts.push_back(sorted_[start]);
      counts.push_back(count);
    }

    int output = 1;
    for (PoolVector<LongType>* list : {&firsts, &inverse, &counts}) {
      block.output(output++).assign(NDArray(list->data(), Shape::vector(INT64, std::ssize(*list))));
    }
    moveElements(block, [&](Context& call) {
      kernels::gather(call.input(0), axes_, firsts, call.output(0));
    });
  }

 private:
  void group(const PoolVector<indexing::Key>& keys, LongType count) {
    const LongType length = std::ssize(keys) / count;
    const auto compare = [&](LongType a, LongType b) {
      const indexing::Key* first = keys.data() + a * length;
      const indexing::Key* second = keys.data() + b * length;
      return std::lexicographical_compare_three_way(first, first + length, second, second + length);
    };

    sorted_.resize(count);
    std::iota(sorted_.begin(), sorted_.end(), LongType{0});
    std::ranges::sort(sorted_, [&](LongType a, LongType b) {
      const std::strong_ordering order = compare(a, b);
      return std::is_eq(order) ? a < b : std::is_lt(order);
    });

    for (LongType k = 0; k < count; ++k) {
      if (k == 0 || std::is_neq(compare(sorted_[k - 1], sorted_[k]))) groups_.push_back({k, 0});
      ++groups_.back().count;
    }
  }

  kernels::IndexedAxes axes_;
  PoolVector<LongType> sorted_;
  PoolVector<Group> groups_;
};

}  // namespace

CUSTOM_OP_IMPL(unique_slices, 1, 4, false, 0, 0) {
  SliceGroups(block).write(block);
  return Status::OK;
}

DECLARE_SHAPE_FN(unique_slices) {
  return SliceGroups(block).outputShapes(block);
}

DECLARE_TYPES(unique_slices) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_INDICES})
      ->setAllowedOutputTypes(0, {INHERIT, ALL_STRINGS});
}

DESCRIBE_OP(unique_slices) {
  op.summary(
      "The distinct slices of x along an axis, or without one its distinct elements, as "
      "numpy.unique. NaN equals NaN.");
  op.input("x").output("values").shaped("x with distinct along axis, or else a vector");
  op.output("indices").shaped("[distinct]").typed("int64").about("where each first appears in x");
  op.output("inverse").shaped("[slices]").typed("int64").about("where each slice is in values");
  op.output("counts").shaped("[distinct]").typed("int64").optionalIntArg("axis");
  op.boolArg("sorted", true).about("ascending, or else in the order of first appearance");
  op.onnx("Unique");
}

}  // namespace sd::ops
