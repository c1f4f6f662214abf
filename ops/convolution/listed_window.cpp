#include "ops/convolution/listed_window.h"

namespace sd::ops {

AutoPad autoPadArg(const Context& block, int index) {
  return kernels::autoPadFromCode(block.intArg(index, 0));
}

NDArray withThreeSpatialAxes(const NDArray& array) {
  return AxisLayout::ofImages(array.rankOf() - 2, false).view(array);
}

Dims imageDims(LongType first, LongType second, DimSpan lengths, int spatialRank) {
  return AxisLayout::ofImages(spatialRank, false).arranged(first, second, lengths);
}

DimSpan intsFrom(const Context& block, int first) {
  return block.intArgs().from(first);
}

void describeAutoPad(OpDescription& op) {
  op.intArg("auto_pad", 0).about("0 for the given pads, 1 for SAME_UPPER, 2 for SAME_LOWER");
}

}  // namespace sd::ops
