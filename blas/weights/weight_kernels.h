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

  int panelColumns;
  int panelsInARow;
  OfFormat formats[kWeightFormats];

  /// For a tall product, by the number of rows less one. Each goes through float32 panels that are
  /// in the cache, for any number of columns. It fetches the next rows of a, and a line a step from
  /// `ahead` on, `aheadStride` bytes further for each panel.
  void (*strips[kTileRows])(const WeightTile& strip, LongType aheadStride);
};

const WeightKernels& weightKernels();

}  // namespace sd::blas
