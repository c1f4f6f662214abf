// Weights are mostly far larger than the caches, so each block of them is fetched while the one
// before it is multiplied. Few rows take one panel at a time, and widen it in registers. Many take
// as many panels as stay in the second-level cache, and widen them there.
#include "blas/weights/weight_panels.h"

#include <algorithm>

#include "blas/gemm/blocking.h"
#include "blas/gemm/partition.h"
#include "blas/scratch.h"
#include "threads/thread_count.h"

namespace sd::blas {
namespace {

// Rows of x that are no deeper stay in the first-level cache beside the weights that stream by.
constexpr LongType kMostDepth = 576;

constexpr LongType kMostStreamingStrips = 4;

// An epilogue is worth calling for this many elements.
constexpr LongType kBand = 2048;

// A task of one row is so long that the panels which it repeats count for little.
constexpr LongType kPanelsForARow = 32;

/// Some rows of x times a range of panels, on one thread.
class PanelProduct {
 public:
  PanelProduct(Matrix<const float> x, const WeightPanels& w, const float* bias, Matrix<float> y,
               Epilogue epilogue)
      : x_(x), w_(w), bias_(bias), y_(y), epilogue_(epilogue) {}

  LongType depthStep() const { return evenStep(w_.inputs, kMostDepth); }

  /// So many, and the next so many, fit the cache.
  LongType panelsInABlock() const {
    const LongType bytes = depthStep() * w_.width() * LongType{sizeof(float)};
    return std::max<LongType>(caches().level2 * 3 / 8 / bytes, 1);
  }

  void run(LongType top, LongType rows, LongType first, LongType end) const {
    if (rows > kMostStreamingStrips * kTileRows) {
      const LongType step = evenStep(end - first, panelsInABlock());
      const Scratch<float> widened(isNarrow() ? step * depthStep() * w_.width() : 0);
      for (LongType panel = first; panel < end; panel += step) {
        multiplyBlock(top, rows, panel, std::min(step, end - panel), widened.data());
      }
      return;
    }

    const LongType wholeEnd = std::min(end, w_.outputs / w_.width());
    const LongType together = w_.kernels->panelsInARow;
    if (rows == 1 && wholeEnd - first >= together) {
      // The last panels overlap those before, which are still in the cache.
      for (LongType panel = first; panel < wholeEnd; panel += together) {
        multiplyRow(top, std::min(panel, wholeEnd - together));
      }
    } else {
      for (LongType panel = first; panel < wholeEnd; ++panel) {
        streamPanel(top, rows, panel, panel == first);
      }
    }
    if (first < wholeEnd) finish(top, rows, first, wholeEnd - first);

    if (wholeEnd < end) {
      const Scratch<float> widened(isNarrow() ? depthStep() * w_.width() : 0);
      multiplyBlock(top, rows, wholeEnd, 1, widened.data());
    }
  }

 private:
  bool isNarrow() const { return w_.format != WeightFormat::Float32; }

  /// Tiles of one or two rows cannot keep the multipliers busy, so the last ones are evened out.
  static LongType stripHeight(LongType rowsToGo) {
    if (rowsToGo > 3 * kTileRows) return kTileRows;
    return divideRoundingUp(rowsToGo, divideRoundingUp(rowsToGo, kTileRows));
  }

  WeightTile tileAt(LongType row, LongType panel, LongType input, LongType depth) const {
    const LongType left = panel * w_.width();
    const float* bias = input == 0 && bias_ != nullptr ? bias_ + left : nullptr;
    return {.a = {&x_(row, input), x_.rowStride},
            .c = {&y_(row, left), y_.rowStride},
            .b = w_.at(panel, input),
            .depth = depth,
            .columns = std::min(w_.width(), w_.outputs - left),
            .beta = input > 0 || bias != nullptr ? 1.0F : 0.0F,
            .bias = bias,
            .panelStride = w_.panelBytes(),
            .ahead = nullptr,
            .aheadStep = 0};
  }

  template <class Body>
  void forEachDepth(const Body& body) const {
    const LongType step = depthStep();
    for (LongType input = 0; input < w_.inputs; input += step) {
      body(input, std::min(step, w_.inputs - input));
    }
  }

  void finish(LongType top, LongType rows, LongType panel, LongType panels) const {
    const LongType left = panel * w_.width();
    epilogue_({top, rows, left, std::min(panels * w_.width(), w_.outputs - left)});
  }

  void multiplyRow(LongType row, LongType panel) const {
    forEachDepth([&](LongType input, LongType depth) {
      w_.ownKernels().row(tileAt(row, panel, input, depth));
    });
  }

  /// Each strip fetches its share of the weights that come next in memory. If nothing has fetched
  /// these ones, the first strip looks only a little ahead of itself.
  void streamPanel(LongType top, LongType rows, LongType panel, bool isFirst) const {
    constexpr LongType kNear = 4096;
    const LongType strips = divideRoundingUp(rows, kTileRows);

    forEachDepth([&](LongType input, LongType depth) {
      const LongType selfish = strips == 1 || (isFirst && input == 0) ? 1 : 0;
      const LongType step = w_.rowBytes() / std::max<LongType>(strips - selfish, 1);
      const LongType bytes = depth * w_.rowBytes();

      for (LongType row = 0, strip = 0; row < rows; ++strip) {
        const LongType height = stripHeight(rows - row);
        WeightTile tile = tileAt(top + row, panel, input, depth);
        tile.ahead = tile.b + (strip < selfish ? kNear : bytes + depth * step * (strip - selfish));
        tile.aheadStep = strip < selfish ? w_.rowBytes() : step;
        w_.ownKernels().tiles[height - 1](tile);
        row += height;
      }
    });
  }

  void multiplyBlock(LongType top, LongType rows, LongType first, LongType panels,
                     float* widened) const {
    const LongType strips = divideRoundingUp(rows, kTileRows);
    const LongType band = divideRoundingUp(kBand, panels * w_.width());

    forEachDepth([&](LongType input, LongType depth) {
      const bool isLast = input + depth == w_.inputs;
      const std::byte* next = isLast ? w_.at(first + panels, 0) : w_.at(first, input + depth);
      const LongType share = depth * w_.rowBytes() / strips;
      for (LongType k = 0; isNarrow() && k < panels; ++k) {
        w_.ownKernels().widen(w_.at(first + k, input), depth, widened + k * depth * w_.width());
      }

      WeightTile tile = tileAt(top, first, input, depth);
      tile.columns = std::min(panels * w_.width(), w_.outputs - first * w_.width());
      tile.ahead = next;
      tile.aheadStep = divideRoundingUp(w_.rowBytes(), strips);
      if (isNarrow()) {
        tile.b = reinterpret_cast<const std::byte*>(widened);
        tile.panelStride = depth * w_.width() * LongType{sizeof(float)};
      }

      for (LongType row = 0, finished = 0; row < rows;) {
        const LongType height = stripHeight(rows - row);
        w_.kernels->strips[height - 1](tile, w_.panelBytes());
        tile.a.data += height * x_.rowStride;
        tile.c.data += height * y_.rowStride;
        tile.ahead += share;

        row += height;
        if (isLast && (row - finished >= band || row == rows)) {
          finish(top + finished, row - finished, first, panels);
          finished = row;
        }
      }
    });
  }

  Matrix<const float> x_;
  const WeightPanels& w_;
  const float* bias_;
  Matrix<float> y_;
  Epilogue epilogue_;
};

}  // namespace

void multiplyByWeights(Matrix<const float> x, const WeightPanels& w, const float* bias,
                       Matrix<float> y, Epilogue epilogue) {
  const PanelProduct product(x, w, bias, y, epilogue);
  const LongType block = y.rows == 1 ? kPanelsForARow : product.panelsInABlock();
  sharePanels({y.rows, w.outputs}, w.inputs, w.width(), block, [&](const Rectangle& part) {
    product.run(part.top, part.rows, part.left / w.width(),
                divideRoundingUp(part.left + part.columns, w.width()));
  });
}

}  // namespace sd::blas
