#include "kernels/moving/pieces.h"

#include <algorithm>

#include "kernels/moving/copy.h"
#include "kernels/moving/plane.h"
#include "kernels/moving/streaming.h"
#include "ndops/memory_pool.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

enum class Towards { Whole, Pieces };

/// With fewer rows than this, threads share the columns instead.
constexpr LongType kLeastRowsToShare = 32;

/// Narrow pieces share a cache line in each row of a band, and this many stay in the L1 cache.
constexpr LongType kBandRows = 256;

/// For row-major arrays of one dtype, seen as matrices whose columns start at the axis. The pieces
/// take turns on a band of rows, so the whole passes through the cache once however narrow they
/// are.
void moveDensePieces(const NDArray& whole, int axis, Pieces pieces, Towards direction) {
  const DataType type = whole.dataType();
  const LongType rows = productOf(whole.dims().first(axis));
  const LongType columns = whole.lengthOf() / rows;
  const Plane matrix = densePlane(whole.checkedBytes(), type, {rows, columns});
  const auto move = exceedsCaches(type, whole.lengthOf()) ? streamPlane : copyPlane;

  const auto moveRegion = [&](LongType top, LongType bottom, LongType left, LongType right) {
    LongType start = 0;
    for (const NDArray* piece : pieces) {
      const LongType width = piece->lengthOf() / rows;
      const LongType first = std::max(left, start);
      const Extent extent = {bottom - top, std::min(right, start + width) - first};
      if (extent.columns > 0) {
        const Plane own = densePlane(piece->bytes(), type, {rows, width}).from(top, first - start);
        const Plane place = matrix.from(top, first);
        direction == Towards::Whole ? move(own, place, extent) : move(place, own, extent);
      }
      start += width;
    }
  };

  if (rows < kLeastRowsToShare) {
    parallel_for(columns, grainFor(rows),
                 [&](LongType left, LongType right) { moveRegion(0, rows, left, right); });
    return;
  }

  parallel_for(rows, grainFor(columns), [&](LongType begin, LongType end) {
    for (LongType top = begin; top < end; top += kBandRows) {
      moveRegion(top, std::min(top + kBandRows, end), 0, columns);
    }
  });
}

void moveAnyPieces(const NDArray& whole, int axis, Pieces pieces, Towards direction) {
  const LongType count = std::ssize(pieces);
  const auto hasAxis = [&](const NDArray& piece) { return piece.rankOf() == whole.rankOf(); };

  PoolVector<LongType> starts(count + 1);
  for (LongType k = 0; k < count; ++k) {
    const NDArray& piece = *pieces[k];
    starts[k + 1] = starts[k] + (piece.isEmpty() ? 0 : hasAxis(piece) ? piece.sizeAt(axis) : 1);
  }

  // Small pieces are dealt out to the threads. Large ones go in turn, and copy() is parallel.
  const LongType average = whole.lengthOf() / count;
  const LongType grain = average < 2 * kGrain ? grainFor(average) : count;
  parallel_for(count, grain, [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      const NDArray& piece = *pieces[k];
      if (piece.isEmpty()) continue;

      const NDArray place = hasAxis(piece)
                                ? views::slice(whole, axis, starts[k], piece.sizeAt(axis))
                                : views::pick(whole, axis, starts[k]);
      direction == Towards::Whole ? copy(piece, place) : copy(place, piece);
    }
  });
}

void movePieces(const NDArray& whole, int axis, Pieces pieces, Towards direction) {
  if (whole.isEmpty() || pieces.empty()) return;

  const auto isDense = [&](const NDArray* array) {
    return array->shape().isContiguous() && array->dataType() == whole.dataType();
  };
  if (isDense(&whole) && std::ranges::all_of(pieces, isDense)) {
    moveDensePieces(whole, axis, pieces, direction);
  } else {
    moveAnyPieces(whole, axis, pieces, direction);
  }
}

}  // namespace

void join(Pieces pieces, const NDArray& whole, int axis) {
  movePieces(whole, axis, pieces, Towards::Whole);
}

void split(const NDArray& whole, int axis, Pieces pieces) {
  movePieces(whole, axis, pieces, Towards::Pieces);
}

}  // namespace sd::kernels
