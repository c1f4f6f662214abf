// The inner loops of products with packed weights. Unlike those of gemm/, they know where the next
// weights lie, and fetch them meanwhile.
#pragma once

#include "blas/gemm/micro_kernels.h"

namespace sd::blas {

/// What the elements of panels are.
enum class WeightFormat { Float32, Bfloat16, Float16 };

inline constexpr int kWeightFormats = 3;

/// c = a b + beta (bias, or else c), where b is the rows of a panel.
struct WeightTile {
  static constexpr float alpha = 1;

  StridedRows<const float> a;
  StridedRows<float> c;
  const std::byte* b;
  LongType depth;
  LongType columns;
  float beta;
  const float* bias;

  /// For a tile of several panels, in bytes.
  LongType panelStride;

  /// Weights to fetch for later tiles, `aheadStep` bytes further on for each row of b.
  const std::byte* ahead;
  LongType aheadStep;

  /// A row of `depth` elements to fetch too.
  const float* rowAhead;
};

using WeightKernel = void (*)(const WeightTile&);

struct WeightKernels {
  struct OfFormat {
    /// For a whole panel, by the number of rows less one.
    WeightKernel tiles[kTileRows];

    /// For one row and `panelsInARow` whole panels.
    WeightKernel row;

    /// From the rows of a panel to float32.
    void (*widen)(const std::byte* panel, LongType depth, float* target);

    /// The other way, for `depth` rows of a matrix. Returns false if a value does not fit.
    bool (*narrow)(Matrix<const float> rows, std::byte* panel);
  };

  int lanes;
  int panelColumns;
  int panelsInARow;
  OfFormat formats[kWeightFormats];

  /// For float32 and a tall product, whose tiles fetch no more than a cache line a step. By the
  /// number of rows and of vectors across, each less one.
  TileKernels<WeightTile> calmTiles;
};

const WeightKernels& weightKernels();

}  // namespace sd::blas
