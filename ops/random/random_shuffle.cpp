#include <cstring>
#include <numeric>
#include <utility>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/common/dtype_rules.h"
#include "ops/random/sampling.h"

namespace sd::ops {
namespace {

/// libnd4j reduces a draw to the range of a signed type, whose largest value is `largest`.
std::uint64_t folded(std::uint64_t draw, std::uint64_t largest) {
  return draw == largest ? draw : draw % largest;
}

/// The Fisher-Yates shuffle with libnd4j's draws, which are `narrow` (32 bits) for rows in place.
template <class T>
void shuffleItems(const graph::RandomGenerator& generator, bool narrow, T* items, LongType count) {
  for (LongType i = count - 1; i > 0; --i) {
    const std::uint64_t draw = narrow ? folded(generator.bits32(i), INT32_MAX)
                                      : folded(generator.bits64(count - 1 - i), INT64_MAX);
    std::swap(items[i], items[draw % (i + 1)]);
  }
}

void shuffleElements(const graph::RandomGenerator& generator, const NDArray& x, const NDArray& y) {
  kernels::copy(x, y);
  dispatchWidth(y.dataType(), [&]<class T>() {
    shuffleItems(generator, false, reinterpret_cast<T*>(y.bytes()), y.lengthOf());
  });
}

void shuffleRows(const graph::RandomGenerator& generator, bool inplace, const NDArray& x,
                 const NDArray& y) {
  const LongType rows = x.sizeAt(0);
  PoolVector<LongType> order(rows);
  std::iota(order.begin(), order.end(), 0LL);
  shuffleItems(generator, inplace, order.data(), rows);

  const LongType rowBytes = x.lengthOf() / rows * elementSize(x.dataType());
  parallel_for(rows, grainFor(x.lengthOf() / rows), [&](LongType begin, LongType end) {
    for (LongType row = begin; row < end; ++row) {
      std::memcpy(y.bytes() + row * rowBytes, x.bytes() + order[row] * rowBytes, rowBytes);
    }
  });
}

}  // namespace

OP_IMPL(random_shuffle, 1, 1, true) {
  const NDArray& x = block.input(0);
  if (x.isEmpty()) return Status::OK;

  const kernels::DenseOutput y(block.output(0), x.dataType());
  const LongType rows = x.rankOf() > 0 ? x.sizeAt(0) : 1;
  if (rows == x.lengthOf()) {
    shuffleElements(takeDraws(block, 0), x, y.array());
  } else {
    shuffleRows(takeDraws(block, rows - 1), block.isInplace(), kernels::contiguous(x), y.array());
  }
  y.commit();
  return Status::OK;
}

DECLARE_TYPES(random_shuffle) {
  allowArithmeticTypes(getOpDescriptor()->setAliasSafe(false));
}

DESCRIBE_OP(random_shuffle) {
  op.summary("Puts the slices along axis 0 in a random order.").tensorflow("RandomShuffle");
  op.input("x").output("y").draws();
}

}  // namespace sd::ops
