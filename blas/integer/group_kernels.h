// The inner loops of products with weights in groups.
#pragma once

#include "blas/gemm/micro_kernels.h"
#include "blas/integer/groups.h"
#include "blas/integer/strips.h"

namespace sd::blas {

/// y = x w + bias, for quantised rows and a panel that has one scale in a group.
struct GroupTile {
  StridedRows<const InputGroup> x;
  LongType groups;

  GroupLayout layout;
  const std::byte* panel;

  /// The words of each group: those of the panel, or a copy with a byte for each level.
  StridedRows<const std::byte> levels;

  /// A number for each row to add too.
  const float* starts;

  /// May be null.
  const float* bias;
  StridedRows<float> y;
  LongType columns;

  Lookahead ahead;
};

using GroupKernel = void (*)(const GroupTile&);

struct GroupKernels {
  static constexpr int kMostNibbleRows = 3;

  int panelColumns;
  int tileRows;
  int nibbleRows;

  /// Whether a sum stays in the two halves of a word for a whole group, where its limit allows it.
  bool sumsInHalves;

  // By the number of rows less one: for bytes with that limit and without, and for nibbles.
  GroupKernel limitedTiles[kMostStripRows];
  GroupKernel tiles[kMostStripRows];
  GroupKernel nibbleTiles[kMostNibbleRows];

  void (*spreadNibbles)(const GroupLayout& layout, const std::byte* panel, LongType groups,
                        std::byte* levels);

  /// Writes the weights as rows of floats.
  void (*widen)(const GroupLayout& layout, const std::byte* panel, LongType groups, float* weights);

  /// For one dense row and a whole panel: the bits of widen and then a micro-kernel.
  void (*multiplyFloatRow)(const GroupLayout& layout, const std::byte* panel,
                           const StridedTile<float>& tile);
};

const GroupKernels& groupKernels();

}  // namespace sd::blas
