#include <algorithm>

#include "kernels/indexing/gather.h"
#include "ops/indexing/indexed_slices.h"
#include "ops/indexing/sort_keys.h"

namespace sd::ops {
namespace {

struct NthArguments {
  explicit NthArguments(const Context& block) : x(block.input(0)) {
    require(x.rankOf() > 0, "x cannot be a scalar");
    require(block.input(1).lengthOf() == 1, "n must be a scalar, got shape {}",
            block.input(1).dims());

    const LongType length = x.sizeAt(-1);
    const auto n = block.input(1).e<LongType>(0);
    require(n >= 0 && n < length, "n must be in [0, {}) for shape {}, got {}", length, x.dims(), n);
    ascendingPlace = block.intArg(0, 0) != 0 ? length - 1 - n : n;
  }

  Shape result() const { return {x.dataType(), x.dims().first(x.rankOf() - 1), x.ordering()}; }

  const NDArray& x;
  LongType ascendingPlace;
};

/// For each row, the position in the whole of x of the first element that has the wanted value.
PoolVector<LongType> nthPositions(const NthArguments& arguments) {
  const PoolVector<indexing::Key> keys = indexing::keysOf(arguments.x);
  const LongType length = arguments.x.sizeAt(-1);

  PoolVector<LongType> positions(keys.size() / length);
  parallel_for(std::ssize(positions), grainFor(16 * length), [&](LongType begin, LongType end) {
    PoolVector<indexing::Key> shuffled;
    for (LongType r = begin; r < end; ++r) {
      const indexing::Key* row = keys.data() + r * length;
      shuffled.assign(row, row + length);

      const auto nth = shuffled.begin() + arguments.ascendingPlace;
      std::nth_element(shuffled.begin(), nth, shuffled.end());
      positions[r] = std::find(row, row + length, *nth) - keys.data();
    }
  });
  return positions;
}

}  // namespace

CUSTOM_OP_IMPL(nth_element, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  kernels::gather(x, {0, x.rankOf()}, nthPositions(NthArguments(block)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(nth_element) {
  return block.outputShapes(NthArguments(block).result());
}

DECLARE_SAME_TYPE(nth_element)

DESCRIBE_OP(nth_element) {
  op.summary("Element n, from 0, of each last-axis row in sorted order. NaN is the largest.");
  op.input("x").input("n").indices().output("y").shaped("x without its last axis");
  op.intArg("reverse", 0).about("sorts in descending order");
  op.gradient("nth_element_bp").tensorflow("NthElement");
}

CUSTOM_OP_IMPL(nth_element_bp, 3, 1, false, 0, 0) {
  indexing::sumAtIndices(block.input(2), {0, block.input(0).rankOf()},
                         nthPositions(NthArguments(block)), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(nth_element_bp) {
  indexing::requireGradientShape("grad", block.input(2), NthArguments(block).result());
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(nth_element_bp) {
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_FLOATS})->setSameMode(true);
}

DESCRIBE_OP(nth_element_bp) {
  op.summary("The gradient of nth_element. Of equal elements the first gets it.");
  op.input("x").input("n").indices().input("grad").output("grad_x");
  op.intArg("reverse", 0).about("sorts in descending order");
}

}  // namespace sd::ops
