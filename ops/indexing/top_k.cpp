#include <algorithm>

#include "kernels/moving/dense.h"
#include "kernels/sorting/threshold_scan.h"
#include "ops/indexing/indexed_slices.h"
#include "ops/indexing/sort_keys.h"

namespace sd::ops {
namespace {

/// ND4J's TopK class sends the integers (sorted, k).
bool hasJavaArguments(const Context& block) {
  return block.width() == 1 && block.numI() == 2 && block.numB() == 0 &&
         (block.intArg(0) == 0 || block.intArg(0) == 1) && block.intArg(1) >= 1;
}

struct TopKArguments {
  explicit TopKArguments(const Context& block) {
    const NDArray& x = block.input(0);
    require(x.rankOf() > 0, "x cannot be a scalar");

    const bool isFromJava = hasJavaArguments(block);
    k = block.width() > 1 ? block.input(1).e<LongType>(0) : block.intArg(isFromJava ? 1 : 0);
    require(k >= 1 && k <= x.sizeAt(-1), "k must be in [1, {}] for shape {}, got {}", x.sizeAt(-1),
            x.dims(), k);
    isSorted = isFromJava ? block.intArg(0) == 1 : block.numB() != 1 || block.boolArg(0);
  }

  LongType k;
  bool isSorted;
};

struct Candidate {
  /// The better of two comes first: the larger value, or of equal ones the earlier.
  bool operator<(const Candidate& other) const {
    return key != other.key ? key > other.key : position < other.position;
  }

  indexing::Key key;
  LongType position;
};

/// Up to this k, moving candidates along a sorted list is the quickest way to keep the best.
constexpr LongType kLongestList = 64;

/// Puts the k best elements of `row` into `best`, in order. Only an element above the worst so far
/// is looked at: in most rows that is a few, and the rest go by in vector code.
template <class T>
void keepSortedList(const T* row, LongType length, LongType k, Candidate* best) {
  const auto insertBefore = [&](LongType place, Candidate candidate) {
    for (; place > 0 && best[place - 1].key < candidate.key; --place) best[place] = best[place - 1];
    best[place] = candidate;
  };

  for (LongType i = 0; i < k; ++i) insertBefore(i, {indexing::keyOf(row[i]), i});
  for (LongType i = k; best[k - 1].key != indexing::kNanKey; ++i) {
    i = kernels::findAbove(row, i, length, row[best[k - 1].position]);
    if (i == length) break;
    insertBefore(k - 1, {indexing::keyOf(row[i]), i});
  }
}

/// The same in any order, with room in `best` for 2k candidates: it is halved whenever it is full.
template <class T>
void keepPool(const T* row, LongType length, LongType k, Candidate* best) {
  LongType size = 0;
  for (; size < std::min(2 * k, length); ++size) best[size] = {indexing::keyOf(row[size]), size};

  for (LongType i = size; size > k;) {
    std::nth_element(best, best + k - 1, best + size);
    const T worst = row[best[k - 1].position];
    for (size = k; size < 2 * k && (i = kernels::findAbove(row, i, length, worst)) < length; ++i) {
      best[size++] = {indexing::keyOf(row[i]), i};
    }
  }
}

void arrange(std::span<Candidate> best, bool isSorted) {
  if (!isSorted) {
    // With equal keys, the order is that of the positions.
    for (Candidate& candidate : best) candidate.key = 0;
  }
  if (!std::is_sorted(best.begin(), best.end())) std::sort(best.begin(), best.end());
}

template <class T>
void selectTopK(const NDArray& x, TopKArguments arguments, T* values, LongType* indices) {
  const LongType k = arguments.k;
  const LongType length = x.sizeAt(-1);

  parallel_for(x.lengthOf() / length, grainFor(length + 32 * k), [&](LongType begin, LongType end) {
    PoolVector<Candidate> best(2 * k);
    for (LongType r = begin; r < end; ++r) {
      const T* row = x.data<T>() + r * length;
      (k <= kLongestList ? keepSortedList<T> : keepPool<T>)(row, length, k, best.data());
      arrange(std::span(best).first(k), arguments.isSorted);

      for (LongType i = 0; i < k; ++i) {
        values[r * k + i] = row[best[i].position];
        indices[r * k + i] = best[i].position;
      }
    }
  });
}

}  // namespace

CUSTOM_OP_IMPL(top_k, 1, 2, false, 0, -1) {
  const DataType type = indexing::keyedType(block.input(0).dataType());
  const NDArray x = kernels::contiguous(block.input(0), type);
  const kernels::DenseOutput values(block.output(0), type);
  const kernels::DenseOutput indices(block.output(1), INT64);

  dispatch<indexing::KeyedTypes>(type, [&]<class T>() {
    selectTopK(x, TopKArguments(block), values.data<T>(), indices.data<LongType>());
  });
  values.commit();
  indices.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(top_k) {
  const NDArray& x = block.input(0);
  const LongType k = TopKArguments(block).k;

  Dims dims = x.dims();
  dims.back() = k;
  return block.outputShapes(Shape(x.dataType(), dims, x.ordering()),
                            Shape(INT64, dims, x.ordering()));
}

DECLARE_TYPES(top_k) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedOutputTypes(0, {ALL_NUMBERS})
      ->setAllowedOutputTypes(1, {ALL_INDICES});
}

DESCRIBE_OP(top_k) {
  op.summary(
      "The k largest elements along the last axis and their positions. Of equal elements the "
      "first wins, and NaN is the largest.");
  op.input("x").shaped("[..., N]").optionalInput("k_input").indices().intArg("k");
  op.output("values").shaped("[..., k]").output("indices").shaped("[..., k]").typed("int64");
  op.boolArg("sorted", true).about("by descending value, or else by position");
  op.gradient("top_k_bp").tensorflow("TopKV2");
}

CUSTOM_OP_IMPL(top_k_bp, 3, 1, false, 0, -2) {
  const NDArray& x = block.input(0);
  PoolVector<LongType> places = kernels::checkedIndices(block.input(1), x.dims(), x.rankOf() - 1);

  const LongType k = block.input(1).sizeAt(-1);
  const LongType length = x.sizeAt(-1);
  for (LongType i = 0; i < std::ssize(places); ++i) places[i] += i / k * length;

  indexing::sumAtIndices(block.input(2), {0, x.rankOf()}, places, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(top_k_bp) {
  const NDArray& x = block.input(0);
  const NDArray& indices = block.input(1);
  const int last = x.rankOf() - 1;
  require(last >= 0 && indices.rankOf() == x.rankOf() &&
              indices.dims().first(last) == x.dims().first(last),
          "indices of shape {} may differ from x's shape {} only on the last axis", indices.dims(),
          x.dims());
  indexing::requireGradientShape("grad", block.input(2), indices.shape());
  return block.outputShapes(x.shape());
}

DECLARE_TYPES(top_k_bp) {
  indexing::allowIndexed(getOpDescriptor(), {ALL_FLOATS}, 1);
}

DESCRIBE_OP(top_k_bp) {
  op.summary("The gradient of top_k, given the indices that it returned.");
  op.input("x").input("indices").indices().input("grad").output("grad_x");
  op.optionalIntArg("k").about("has no effect").boolArg("sorted", true).about("has no effect");
}

}  // namespace sd::ops
