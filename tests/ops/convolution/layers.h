// Convolutions and their gradients as plain sums.
#pragma once

#include "ops/convolution/windows.h"

namespace sd::test {

enum class LayerForm { Plain, Transposed, Depthwise };

/// `channels` lie under the window, and `filters` (for each channel, if depthwise) come out of it.
/// A transposed op runs from the filters to the channels.
struct LayerCase {
  WindowCase window;
  LongType images = 2;
  LongType channels = 3;
  LongType filters = 4;
};

/// `op` and its _bp op give the exact sums: in float32 and float64, and in every format.
void expectPlainSums(const std::string& op, LayerForm form, const LayerCase& layer);

/// A call with a bias in the formats 0, and one without in the formats 1.
void addLayerSamples(Sampler& s, LayerForm form, const LayerCase& layer);

}  // namespace sd::test
