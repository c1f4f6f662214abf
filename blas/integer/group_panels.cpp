// Few rows unpack the levels in registers, as they stream by. More unpack each panel once.
#include "blas/integer/group_panels.h"

#include <algorithm>

#include "blas/integer/row_blocks.h"
#include "blas/integer/row_quantisers.h"
#include "blas/scratch.h"
#include "simd/target.h"

namespace sd::blas {
namespace {

// So many groups of a panel stay in the first-level cache as floats, or at least near it.
constexpr LongType kWidenedGroups = 8;

void multiplyBlockInBytes(Matrix<const float> x, const GroupPanels& w, const float* bias,
                          Matrix<float> y, const Rectangle& block, Epilogue epilogue) {
  const GroupKernels& kernels = *w.kernels;
  const LongType width = w.layout.width;
  const LongType groups = divideRoundingUp(x.columns, kGroupInputs);
  const bool isLimited = w.limit != SumLimit::Pairs;

  const Scratch<InputGroup> rows(block.rows * groups);
  const GroupRules rules = {w.limit, w.layout.middle(), isLimited && kernels.sumsInHalves};
  const Scratch<float> balanced(w.balance != nullptr ? x.columns : 0);
  float starts[kMostBlockRows] = {};
  for (LongType i = 0; i < block.rows; ++i) {
    const float* row = &x(block.top + i, 0);
    if (w.balance != nullptr) {
      starts[i] = balanceRow(row, x.columns, *w.balance, balanced.data());
      row = balanced.data();
    }
    quantiseGroups(row, x.columns, rules, &rows[i * groups]);
  }

  const bool readsNibbles = w.layout.bits == 4 && block.rows <= kernels.nibbleRows;
  const bool spreads = w.layout.bits == 4 && !readsNibbles;
  const LongType levelBytes = spreads ? width * kGroupInputs : w.layout.levelBytes();
  const Scratch<std::byte> spread(spreads ? groups * levelBytes : 0);
  const GroupKernel* tiles = isLimited ? kernels.limitedTiles : kernels.tiles;
  if (readsNibbles) tiles = kernels.nibbleTiles;

  GroupTile tile = {};
  tile.groups = groups;
  tile.layout = w.layout;
  const auto multiply = [&](LongType panel, LongType columns) {
    tile.panel = w.at(panel, 0);
    tile.levels = {tile.panel, w.layout.bytes()};
    tile.bias = bias != nullptr ? bias + panel * width : nullptr;
    tile.columns = columns;
    if (spreads) {
      kernels.spreadNibbles(w.layout, tile.panel, groups, spread.data());
      tile.levels = {spread.data(), levelBytes};
    }

    forEachStrip(block.rows, kernels.tileRows, {tile.panel, tile.panel + w.panelBytes()},
                 groups * levelBytes, [&](LongType top, LongType height, Lookahead ahead) {
                   tile.x = {&rows[top * groups], groups};
                   tile.y = {&y(block.top + top, panel * width), y.rowStride};
                   tile.starts = starts + top;
                   tile.ahead = ahead;
                   tiles[height - 1](tile);
                 });
  };
  forEachPanelOf(block, width, multiply, epilogue);
}

/// Multiplies all rows by widened weights, which may be wider than a micro-kernel.
void multiplyByWidened(const MicroKernels<float>& kernels, const StridedTile<float>& whole,
                       LongType rows) {
  for (LongType left = 0; left < whole.columns; left += kernels.panelColumns) {
    StridedTile<float> tile = whole;
    tile.columns = std::min<LongType>(kernels.panelColumns, whole.columns - left);
    tile.b += left;
    tile.c.data += left;
    if (tile.bias != nullptr) tile.bias += left;

    const LongType vectors = divideRoundingUp(tile.columns, kernels.lanes);
    for (LongType top = 0; top < rows; top += kTileRows) {
      kernels.stridedTiles[std::min<LongType>(kTileRows, rows - top) - 1][vectors - 1](tile);
      tile.a.data += kTileRows * tile.a.stride;
      tile.c.data += kTileRows * tile.c.stride;
    }
  }
}

void multiplyBlockInFloats(Matrix<const float> x, const GroupPanels& w, const float* bias,
                           Matrix<float> y, const Rectangle& block, Epilogue epilogue) {
  const MicroKernels<float>& floats = microKernels<float>();
  const LongType width = w.layout.width;
  const LongType step = evenStep(w.groups, kWidenedGroups) * kGroupInputs;
  const Scratch<float> widened(step * width + simd::kVectorBytes);

  const auto multiply = [&](LongType panel, LongType columns) {
    for (LongType input = 0; input < x.columns; input += step) {
      const float* addend = input == 0 && bias != nullptr ? bias + panel * width : nullptr;
      const StridedTile<float> tile = {{.b = widened.data(),
                                        .bRowStride = width,
                                        .depth = std::min(step, x.columns - input),
                                        .columns = columns,
                                        .alpha = 1,
                                        .beta = input > 0 || addend != nullptr ? 1.0F : 0.0F,
                                        .bias = addend,
                                        .ahead = widened.data(),
                                        .aheadStride = 0},
                                       {&x(block.top, input), x.rowStride},
                                       1,
                                       {&y(block.top, panel * width), y.rowStride}};

      const std::byte* groups = w.at(panel, input / kGroupInputs);
      if (block.rows == 1 && columns == width) {
        w.kernels->multiplyFloatRow(w.layout, groups, tile);
      } else {
        w.kernels->widen(w.layout, groups, divideRoundingUp(tile.depth, kGroupInputs),
                         widened.data());
        multiplyByWidened(floats, tile, block.rows);
      }
    }
  };
  forEachPanelOf(block, width, multiply, epilogue);
}

}  // namespace

void multiplyInBytes(Matrix<const float> x, const GroupPanels& w, const float* bias,
                     Matrix<float> y, Epilogue epilogue) {
  shareRowBlocks({y.rows, y.columns}, x.columns, w.layout.width, [&](const Rectangle& block) {
    multiplyBlockInBytes(x, w, bias, y, block, epilogue);
  });
}

void multiplyInFloats(Matrix<const float> x, const GroupPanels& w, const float* bias,
                      Matrix<float> y, Epilogue epilogue) {
  shareRowBlocks({y.rows, y.columns}, x.columns, w.layout.width, [&](const Rectangle& block) {
    multiplyBlockInFloats(x, w, bias, y, block, epilogue);
  });
}

}  // namespace sd::blas
