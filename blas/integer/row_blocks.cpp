#include "blas/integer/row_blocks.h"

#include <algorithm>

#include "blas/gemm/blocking.h"
#include "blas/gemm/partition.h"
#include "threads/thread_count.h"

namespace sd::blas {
namespace {

// With so many rows of its own, a thread may as well read all weights, and prepare no row twice.
constexpr LongType kLeastOwnRows = 32;

// A multiple of the height of every tile.
constexpr LongType kRowUnit = 12;

}  // namespace

void shareRowBlocks(kernels::Extent result, LongType depth, LongType width,
                    FunctionRef<void(const Rectangle&)> body) {
  const LongType threads = availableThreads();
  if (result.rows >= kLeastOwnRows * threads) {
    const LongType units = divideRoundingUp(result.rows, kRowUnit);
    const LongType blocks = roundUp(divideRoundingUp(result.rows, kMostBlockRows), threads);
    const auto edge = [&](LongType k) {
      return std::min(units * k / blocks * kRowUnit, result.rows);
    };
    const LongType cost = edge(1) * result.columns * depth / kProductsPerElement<float>;
    parallel_for(blocks, grainFor(cost), [&](LongType begin, LongType end) {
      for (LongType k = begin; k < end; ++k) {
        body({edge(k), edge(k + 1) - edge(k), 0, result.columns});
      }
    });
    return;
  }

  sharePanels(result, depth, width, result.columns, [&](const Rectangle& part) {
    const LongType step = evenStep(part.rows, kMostBlockRows);
    for (LongType done = 0; done < part.rows; done += step) {
      body({part.top + done, std::min(step, part.rows - done), part.left, part.columns});
    }
  });
}

void forEachPanelOf(const Rectangle& block, LongType width,
                    FunctionRef<void(LongType, LongType)> multiply, Epilogue finish) {
  const LongType elements = caches().level2 * 3 / 8 / LongType{sizeof(float)};
  const LongType step = roundUp(evenStep(block.columns, elements / block.rows + 1), width);
  const LongType end = block.left + block.columns;

  LongType panel = block.left / width;
  for (LongType left = block.left; left < end; left += step) {
    const LongType right = std::min(left + step, end);
    for (; panel * width < right; ++panel) multiply(panel, std::min(width, right - panel * width));
    finish({block.top, block.rows, left, right - left});
  }
}

}  // namespace sd::blas
