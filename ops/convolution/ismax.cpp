#include <algorithm>
#include <cstring>

#include "kernels/moving/dense.h"
#include "kernels/reducing/fold.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

/// A leading NaN is never beaten.
template <class T>
LongType firstMaximumIn(const T* values, LongType length, const kernels::FoldLoops& maximum) {
  constexpr LongType kShortestForVectors = 32;

  T greatest = values[0];
  if (length >= kShortestForVectors) {
    maximum.along(reinterpret_cast<std::byte*>(&greatest),
                  reinterpret_cast<const std::byte*>(values), length);
    return greatest > values[0] ? std::find(values, values + length, greatest) - values : 0;
  }

  LongType first = 0;
  for (LongType k = 1; k < length; ++k) {
    first += static_cast<LongType>(values[k] > greatest) * (k - first);
    greatest = std::max(greatest, values[k]);
  }
  return first;
}

/// `x` and `marks` may be the same memory.
template <class T>
void markFirstMaxima(const T* x, T* marks, LongType rows, LongType length) {
  const kernels::FoldLoops& maximum = kernels::foldLoops(kernels::Fold::MaxNumber, dataTypeOf<T>());

  parallel_for(rows, grainFor(length), [&](LongType begin, LongType end) {
    for (LongType row = begin; row < end; ++row) {
      const LongType first = firstMaximumIn(x + row * length, length, maximum);
      std::memset(marks + row * length, 0, length * sizeof(T));
      marks[row * length + first] = 1;
    }
  });
}

}  // namespace

CONFIGURABLE_OP_IMPL(ismax, 1, 1, true, 0, -2) {
  const NDArray& x = block.input(0);
  const AxisSet axes = x.rankOf() == 0 ? AxisSet() : AxisSet::ofOrAll(block.intArgs(), x.rankOf());
  if (x.isEmpty()) return Status::OK;

  const DataType type = computeType(x.dataType());
  const NDArray rows = kernels::contiguous(views::moveToBack(x, axes), type);
  const kernels::DenseOutput marks(views::moveToBack(block.output(0), axes), type);
  const LongType length = lengthAlong(x.dims(), axes);
  dispatch<ComputeTypes>(type, [&]<class T>() {
    markFirstMaxima(rows.data<T>(), marks.data<T>(), x.lengthOf() / length, length);
  });
  marks.commit();
  return Status::OK;
}

DECLARE_SYN(IsMax, ismax);

DECLARE_TYPES(ismax) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL})
      ->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(ismax) {
  op.summary("1 at the first maximum of each sub-array that the axes span, and 0 elsewhere.");
  op.input("x").output("y").intArgs("axes").about("none means the whole array");
}

}  // namespace sd::ops
