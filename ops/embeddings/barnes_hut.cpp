// The steps of Barnes-Hut t-SNE, on a sparse matrix of the affinities between points.
#include <algorithm>
#include <limits>
#include <numeric>

#include "formulas/updaters.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

/// Where a sparse matrix in compressed rows has its entries: those of row n are at the positions
/// [starts[n], starts[n + 1]) of `columns` and of the values.
struct SparseRows {
  /// From the inputs (rows, cols, values). Throws unless every entry of the first `rowCount` rows
  /// has a value and a column below `columnCount`.
  SparseRows(const Context& block, LongType rowCount, LongType columnCount)
      : starts(kernels::readIntegers(block.input(0))),
        columns(kernels::readIntegers(block.input(1))) {
    require(rowCount >= 0 && rowCount < std::ssize(starts),
            "n must be in [0, {}), since rows has that many offsets, got {}", starts.size(),
            rowCount);
    starts.resize(rowCount + 1);

    require(starts[0] >= 0 && std::ranges::is_sorted(starts),
            "the offsets in rows cannot be negative or decrease");
    const LongType valueCount = block.input(2).lengthOf();
    require(starts.back() <= std::min<LongType>(std::ssize(columns), valueCount),
            "rows ends at the offset {}, but there are {} cols and {} values", starts.back(),
            columns.size(), valueCount);

    for (LongType k = starts[0]; k < starts.back(); ++k) {
      require(columns[k] >= 0 && columns[k] < columnCount, "cols must be in [0, {}), got {}",
              columnCount, columns[k]);
    }
  }

  LongType size() const { return std::ssize(starts) - 1; }

  PoolVector<LongType> starts;
  PoolVector<LongType> columns;
};

/// Adds the forces on the points [begin, end) to `forces`.
template <class T>
void addEdgeForces(const SparseRows& edges, const T* weights, const T* points, LongType width,
                   T* forces, LongType begin, LongType end) {
  for (LongType n = begin; n < end; ++n) {
    const T* own = points + n * width;
    T* __restrict force = forces + n * width;

    for (LongType k = edges.starts[n]; k < edges.starts[n + 1]; ++k) {
      const T* other = points + edges.columns[k] * width;
      T denominator = 1;
      for (LongType i = 0; i < width; ++i) denominator += (own[i] - other[i]) * (own[i] - other[i]);

      const T pull = weights[k] / denominator;
      for (LongType i = 0; i < width; ++i) force[i] += pull * (own[i] - other[i]);
    }
  }
}

constexpr LongType kNoMirror = -1;

/// For the position of each entry (n, c), that of the last entry (c, n), if there is one.
PoolVector<LongType> mirrorsOf(const SparseRows& p) {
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
  SparseRows p_;
  PoolVector<LongType> mirrors_;
  PoolVector<LongType> starts_;
};

template <class T>
T halfOfSum(T a, T b) {
  using Wide = std::conditional_t<std::is_integral_v<T>, __int128_t, T>;
  return static_cast<T>((static_cast<Wide>(a) + b) / 2);
}

OpDescription& describeSparseRows(OpDescription& op) {
  op.input("rows").indices().about("where each row starts in cols and values, and the last ends");
  return op.input("cols").indices().input("values").intArg("n");
}

}  // namespace

CUSTOM_OP_IMPL(barnes_edge_forces, 4, 1, false, 0, 1) {
  const DataType type = computeType(block.input(3).dataType());
  const NDArray weights = kernels::contiguous(block.input(2), type);
  const NDArray points = kernels::contiguous(block.input(3), type);
  const SparseRows edges(block, block.intArg(0), points.sizeAt(0));
  const LongType width = points.sizeAt(1);

  const kernels::DenseOutput forces(block.output(0), type);
  forces.array().nullify();

  const LongType edgesPerPoint = edges.starts.back() / (edges.size() + 1) + 1;
  dispatch<RealTypes>(type, [&]<class T>() {
    parallel_for(edges.size(), grainFor(edgesPerPoint * (width + 8)),
                 [&](LongType begin, LongType end) {
                   addEdgeForces(edges, weights.data<T>(), points.data<T>(), width,
                                 forces.data<T>(), begin, end);
                 });
  });
  forces.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(barnes_edge_forces) {
  for (const NDArray* list : {&block.input(0), &block.input(1)}) {
    require(list->rankOf() == 1 || list->isVector(), "rows and cols must be vectors, got shape {}",
            list->dims());
  }

  const NDArray& data = block.input(3);
  requireTypeLike("values", block.input(2), "data", data);
  require(data.rankOf() == 2 && block.intArg(0) <= data.sizeAt(0),
          "data must be a matrix of at least n = {} rows, got shape {}", block.intArg(0),
          data.dims());
  return block.outputShapes(data.shape());
}

DECLARE_TYPES(barnes_edge_forces) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(0, {ALL_INTS})
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(barnes_edge_forces) {
  op.summary(
      "t-SNE's attractive force on each of the first n points: the sum of v d / (1 + |d|^2) over "
      "its edges, which have the weights v and lie in compressed sparse rows, where d is the point "
      "less its neighbour.");
  describeSparseRows(op).input("data").shaped("[points, D]").output("forces").shaped("like data");
}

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
  describeSparseRows(op).output("mean_rows").shaped("[1, n + 1]").typed("int32");
  op.output("mean_cols").shaped("[1, entries]").typed("int32");
  op.output("mean_values").shaped("[1, entries]").typed("like values");
}

OP_IMPL(barnes_gains, 3, 1, true) {
  const NDArray& gains = block.input(0);
  const DataType type = gains.dataType();
  requireArrayLike("gradient", block.input(1), "gains", gains);
  requireArrayLike("increment", block.input(2), "gains", gains);

  kernels::map(formula::adaptGain, {gains, block.input(1), block.input(2)}, {block.output(0)},
               {roundedTo(type, 0.2), roundedTo(type, 0.8), roundedTo(type, 0.01)});
  return Status::OK;
}

DECLARE_TYPES(barnes_gains) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(barnes_gains) {
  op.summary(
      "t-SNE's next gains: 0.2 more where gradient and increment differ in sign, else 0.8 times as "
      "much, and at least 0.01.");
  op.input("gains").input("gradient").input("increment").output("y");
}

}  // namespace sd::ops
