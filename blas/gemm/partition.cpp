#include "blas/gemm/partition.h"

#include <algorithm>

#include "blas/gemm/blocking.h"
#include "threads/thread_count.h"

namespace sd::blas {
namespace {

using kernels::Extent;

/// For each step through the depth, in multiply-adds.
double costOf(Extent piece) {
  return static_cast<double>(piece.rows + kFetchCost) *
         static_cast<double>(piece.columns + kFetchCost);
}

/// The cheapest rectangle of which `threads` cover the result.
Extent shareOf(Extent result, LongType unit, LongType threads) {
  Extent best = result;
  for (LongType across = threads; across >= 1; --across) {
    const LongType columns = roundUp(divideRoundingUp(result.columns, across), unit);
    const Extent share = {divideRoundingUp(result.rows, threads / across),
                          std::min(columns, result.columns)};
    if (costOf(share) < costOf(best)) best = share;
  }
  return best;
}

template <class T>
int threadsFor(Extent result, LongType depth) {
  const double grains = costOf(result) * static_cast<double>(depth) / kProductGrain<T>;
  return grains < 2 ? 1 : static_cast<int>(std::min<double>(grains, availableThreads()));
}

}  // namespace

template <class T>
void partition(Extent result, LongType depth, LongType unit,
               FunctionRef<void(const Rectangle&)> body) {
  const int threads = threadsFor<T>(result, depth);
  if (threads == 1) return body({0, result.rows, 0, result.columns});

  // Many rows take b a block at a time anyway, so each block can be a task that others may steal.
  const Extent share = shareOf(result, unit, threads);
  const LongType blocks =
      share.rows > kFetchCost ? divideRoundingUp(share.columns, blocking<T>().columns) : 1;
  const LongType across = divideRoundingUp(result.columns, share.columns) * blocks;
  const LongType units = divideRoundingUp(result.columns, unit);
  const auto edge = [&](LongType k) { return std::min(units * k / across * unit, result.columns); };

  parallel_for(across * divideRoundingUp(result.rows, share.rows), 1,
               [&](LongType begin, LongType end) {
                 for (LongType task = begin; task < end; ++task) {
                   const LongType top = task / across * share.rows;
                   const LongType left = edge(task % across);
                   const LongType columns = edge(task % across + 1) - left;
                   if (columns > 0) {
                     body({top, std::min(share.rows, result.rows - top), left, columns});
                   }
                 }
               });
}

void sharePanels(Extent result, LongType depth, LongType unit, LongType blockUnits,
                 FunctionRef<void(const Rectangle&)> body) {
  const int threads = threadsFor<float>(result, depth);
  if (threads == 1) return body({0, result.rows, 0, result.columns});

  const Extent share = shareOf(result, unit, threads);
  const LongType units = divideRoundingUp(result.columns, unit);
  const LongType grain = std::min(blockUnits, divideRoundingUp(share.columns, unit));
  const LongType tasks = divideRoundingUp(result.rows, share.rows) * units;

  parallel_for(tasks, std::min(grain, std::max<LongType>(tasks / threads, 1)),
               [&](LongType begin, LongType end) {
                 for (LongType task = begin; task < end;) {
                   const LongType top = task / units * share.rows;
                   const LongType count = std::min(end - task, units - task % units);
                   const LongType left = task % units * unit;
                   body({top, std::min(share.rows, result.rows - top), left,
                         std::min(count * unit, result.columns - left)});
                   task += count;
                 }
               });
}

template void partition<float>(Extent, LongType, LongType, FunctionRef<void(const Rectangle&)>);
template void partition<double>(Extent, LongType, LongType, FunctionRef<void(const Rectangle&)>);

}  // namespace sd::blas
