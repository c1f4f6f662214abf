#include <limits>
#include <numeric>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/embeddings/sparse_rows.h"

namespace sd::ops {
namespace {

constexpr LongType kNoMirror = -1;

/// For the position of each entry (n, c), that of the last entry (c, n), if there is one.
PoolVector<LongType> mirrorsOf(const embeddings::SparseRows& p) {
  struct Entry {
    LongType row;
    LongType position;
  };

  // A counting sort by column, after which each column's start has moved on to its end.
  PoolVector<LongType> ends(p.size() + 1);
  for (LongType k = p.starts[0]; k < p.starts.back(); ++k) ++ends[p.columns[k] + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  PoolVector<Entry> byColumn(ends.back());
  for (LongType n = 0; n < p.size(); ++n) {
    for (LongType k = p.starts[n]; k < p.starts[n + 1]; ++k) {
      byColumn[ends[p.columns[k]]++] = {n, k};
    }
  }

  PoolVector<LongType> mirrors(p.starts.back());
  PoolVector<LongType> latestInColumn(p.size(), kNoMirror);
  for (LongType n = 0, next = 0; n < p.size(); ++n) {
    for (LongType k = p.starts[n]; k < p.starts[n + 1]; ++k) latestInColumn[p.columns[k]] = k;
    for (; next < ends[n]; ++next) {
      const LongType latest = latestInColumn[byColumn[next].row];
      mirrors[byColumn[next].position] = latest >= p.starts[n] ? latest : kNoMirror;
    }
  }
  return mirrors;
}

/// The entries of P + Pᵀ.
class SymmetricPattern {
 public:
  explicit SymmetricPattern(const Context& block)
      : p_(block, block.intArg(0), block.intArg(0)), mirrors_(mirrorsOf(p_)) {
    starts_.resize(p_.size() + 1);
    forEachEntry([&](LongType row, LongType, LongType, LongType) { ++starts_[row + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    require(starts_.back() > 0, "the matrix has no entries");
    require(starts_.back() <= std::numeric_limits<std::int32_t>::max(),
            "{} entries are too many for int32 offsets", starts_.back());
  }

  const PoolVector<LongType>& starts() const { return starts_; }

  /// Calls `visit(row, column, position, mirror)` with the positions of the two values in P.
  template <class Visit>
  void forEachEntry(const Visit& visit) const {
    for (LongType n = 0; n < p_.size(); ++n) {
      for (LongType k = p_.starts[n]; k < p_.starts[n + 1]; ++k) {
        const LongType c = p_.columns[k];
        if (mirrors_[k] != kNoMirror && n > c) continue;

        visit(n, c, k, mirrors_[k]);
        if (c != n) visit(c, n, k, mirrors_[k]);
      }
    }
  }

 private:
  embeddings::SparseRows p_;
  PoolVector<LongType> mirrors_;
  PoolVector<LongType> starts_;
};

template <class T>
T halfOfSum(T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, __int128_t, T>;
  return static_cast<T>((static_cast<Wide>(a) + b) / 2);
}

}  // namespace

CUSTOM_OP_IMPL(barnes_symmetrized, 3, 3, false, 0, -1) {
  const SymmetricPattern pattern(block);
  const DataType given = block.input(2).dataType();
  const DataType type = isFloat(given) ? DOUBLE : given == UINT64 ? UINT64 : INT64;
  const NDArray values = kernels::contiguous(block.input(2), type);

  PoolVector<LongType> next = pattern.starts();
  kernels::copy(NDArray(next.data(), Shape(INT64, block.output(0).dims())), block.output(0));

  const kernels::DenseOutput columns(block.output(1), INT32);
  const kernels::DenseOutput means(block.output(2), type);
  dispatch<TypeList<double, LongType, std::uint64_t>>(type, [&]<class T>() {
    const T* v = values.data<T>();
    auto* columnAt = columns.data<std::int32_t>();
    T* meanAt = means.data<T>();
    pattern.forEachEntry([&](LongType row, LongType column, LongType position, LongType mirror) {
      const LongType place = next[row]++;
      columnAt[place] = static_cast<std::int32_t>(column);
      meanAt[place] = halfOfSum<T>(v[position], mirror != kNoMirror ? v[mirror] : 0);
    });
  });
  columns.commit();
  means.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(barnes_symmetrized) {
  const SymmetricPattern pattern(block);
  const LongType count = pattern.starts().back();
  return block.outputShapes(Shape(INT32, {1, std::ssize(pattern.starts())}),
                            Shape(INT32, {1, count}), Shape(block.input(2).dataType(), {1, count}));
}

DECLARE_TYPES(barnes_symmetrized) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(2, {ALL_NUMBERS})
      ->setAllowedOutputTypes({ALL_INDICES})
      ->setAllowedOutputTypes(2, {ALL_NUMBERS});
}

DESCRIBE_OP(barnes_symmetrized) {
  op.summary(
      "The mean of an n by n matrix and its transpose, both in compressed sparse rows. The columns "
      "of a row are not sorted.");
  op.input("rows").input("cols").input("values").intArg("n");
  op.output("mean_rows").output("mean_cols").output("mean_values");
}

}  // namespace sd::ops
