#include <algorithm>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/moving/plane.h"
#include "ops/common/dtype_rules.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

NDArray defaultPalette(LongType channels) {
  static constexpr float kColours[][4] = {
      {1, 1, 0, 1},     {0, 0, 1, 1},   {1, 0, 0, 1},   {0, 1, 0, 1}, {0.5, 0, 0.5, 1},
      {0.5, 0.5, 0, 1}, {0.5, 0, 0, 1}, {0, 0, 0.5, 1}, {0, 1, 1, 1}, {1, 0, 1, 1}};
  require(channels <= 4, "colors are needed for more than 4 channels, got {}", channels);

  // Grey images get the first colour's 1 for every box.
  const LongType count = channels == 1 ? 1 : std::ssize(kColours);
  return {const_cast<float*>(kColours[0]), Shape(FLOAT32, {count, 4})};
}

/// Dense rows in the images' dtype, each of at least as many components as they have channels.
NDArray paletteOf(const Context& block) {
  const NDArray& images = block.input(0);
  const NDArray* colours = block.optionalInput(2);
  if (colours == nullptr ||
      (colours->isEmpty() && (colours->rankOf() != 2 || colours->sizeAt(0) == 0))) {
    return defaultPalette(images.sizeAt(3)).cast(images.dataType());
  }

  require(colours->rankOf() == 2 && colours->sizeAt(1) >= images.sizeAt(3),
          "colors must be a matrix with at least {} columns, got shape {}", images.sizeAt(3),
          colours->dims());
  return kernels::contiguous(*colours, images.dataType());
}

/// The height or the width of the canvas, and where a box lies along it, both ends included.
struct BoxSide {
  BoxSide(const NDArray& canvas, int axis, float from, float to)
      : size(canvas.sizeAt(axis)),
        byteStride(canvas.strideAt(axis) * canvas.sizeOfT()),
        low(convertElement<LongType>(static_cast<float>(size - 1) * from)),
        high(convertElement<LongType>(static_cast<float>(size - 1) * to)) {}

  LongType size;
  LongType byteStride;
  LongType low;
  LongType high;
};

void drawBox(const NDArray& canvas, LongType image, const float* box, std::byte* colour) {
  const BoxSide rows(canvas, 1, box[0], box[2]);
  const BoxSide columns(canvas, 2, box[1], box[3]);
  if (rows.low > rows.high || columns.low > columns.high) return;

  const DataType type = canvas.dataType();
  const LongType width = canvas.sizeOfT();
  std::byte* origin = canvas.bytes() + image * canvas.strideAt(0) * width;

  const auto drawEdges = [&](const BoxSide& across, const BoxSide& along) {
    const LongType first = std::max<LongType>(along.low, 0);
    const LongType last = std::min(along.high, along.size - 1);
    for (const LongType edge : {across.low, across.high}) {
      if (edge < 0 || edge >= across.size || first > last) continue;

      std::byte* start = origin + edge * across.byteStride + first * along.byteStride;
      kernels::copyPlane({colour, type, 0, width},
                         {start, type, along.byteStride, canvas.strideAt(3) * width},
                         {last - first + 1, canvas.sizeAt(3)});
    }
  };
  drawEdges(rows, columns);
  drawEdges(columns, rows);
}

}  // namespace

OP_IMPL(draw_bounding_boxes, 3, 1, true) {
  const NDArray& images = block.input(0);
  const NDArray& boxes = block.input(1);
  requireRank("images", images, 4);
  require(boxes.rankOf() == 3 && boxes.sizeAt(0) == images.sizeAt(0) && boxes.sizeAt(2) == 4,
          "boxes must be [{}, N, 4], got shape {}", images.sizeAt(0), boxes.dims());
  const NDArray palette = paletteOf(block);
  if (images.isEmpty()) return Status::OK;

  const NDArray corners = kernels::contiguous(boxes, FLOAT32);
  const NDArray& canvas = block.output(0);
  kernels::copy(images, canvas);

  const LongType count = boxes.sizeAt(1);
  const LongType colourBytes = palette.sizeAt(1) * palette.sizeOfT();
  for (LongType image = 0; image < images.sizeAt(0); ++image) {
    for (LongType k = 0; k < count; ++k) {
      drawBox(canvas, image, corners.data<float>() + 4 * (image * count + k),
              palette.bytes() + k % palette.sizeAt(0) * colourBytes);
    }
  }
  return Status::OK;
}

DECLARE_TYPES(draw_bounding_boxes) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(draw_bounding_boxes) {
  op.summary(
      "Outlines each image's boxes (y1, x1, y2, x2), given in fractions of the image, in the rows "
      "of colors in turn.");
  op.input("images").shaped("[N, H, W, C]").input("boxes").shaped("[N, K, 4]");
  op.optionalInput("colors").shaped("rows of at least C").output("drawn");
  op.tensorflow("DrawBoundingBoxes").tensorflow("DrawBoundingBoxesV2");
}

}  // namespace sd::ops
