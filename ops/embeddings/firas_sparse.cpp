#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

/// Finds the first place of an id among the arguments.
class IdColumns {
 public:
  explicit IdColumns(DimSpan ids) {
    for (int column = 0; column < ids.size(); ++column) columns_.emplace_back(ids[column], column);
    std::ranges::sort(columns_);
  }

  int of(LongType id) const {
    const auto found = std::ranges::lower_bound(columns_, std::pair(id, 0));
    require(found != columns_.end() && found->first == id, "the id {} is not among the arguments",
            id);
    return found->second;
  }

 private:
  PoolVector<std::pair<LongType, int>> columns_;
};

template <class T>
void sumById(const T* pairs, LongType length, const IdColumns& columns, T* sums) {
  for (LongType k = 0; k + 1 < length; k += 2) {
    require(!std::isnan(pairs[k]), "an id cannot be NaN");
    const auto id = convertElement<LongType>(pairs[k]);
    if (id < 0) return;

    sums[columns.of(id)] += pairs[k + 1];
  }
}

}  // namespace

CUSTOM_OP_IMPL(firas_sparse, 1, 1, false, 0, -1) {
  const DataType type = computeType(block.input(0).dataType());
  const NDArray pairs = kernels::contiguous(block.input(0), type);
  const LongType length = pairs.sizeAt(1);
  const IdColumns columns(block.intArgs());

  // Not the output itself, which an unknown id must leave alone.
  const NDArray sums(Shape(type, block.output(0).dims()));
  dispatch<RealTypes>(type, [&]<class T>() {
    parallel_for(pairs.sizeAt(0), grainFor(8 * length), [&](LongType begin, LongType end) {
      for (LongType b = begin; b < end; ++b) {
        sumById(pairs.data<T>() + b * length, length, columns, sums.data<T>() + b * block.numI());
      }
    });
  });
  kernels::copy(sums, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(firas_sparse) {
  const NDArray& pairs = block.input(0);
  requireRank("pairs", pairs, 2);
  return block.outputShapes(Shape(pairs.dataType(), {pairs.sizeAt(0), block.numI()}));
}

DECLARE_TYPES(firas_sparse) {
  getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(firas_sparse) {
  op.summary(
      "Sums each row's (id, value) pairs, up to the first negative id, into a column for each of "
      "the ids.");
  op.input("pairs").shaped("[B, L]").output("y").shaped("[B, number of ids]").intArgs("ids");
}

}  // namespace sd::ops
