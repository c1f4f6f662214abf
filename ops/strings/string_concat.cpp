#include "ndops/op.h"
#include "ops/strings/text_list.h"

namespace sd::ops {
namespace {

/// Its offsets are the positions in `array` that broadcasting pairs with those in `dims`.
Shape stretchedPositions(const NDArray& array, DimSpan dims) {
  return views::broadcast(NDArray(nullptr, Shape(UINT8, array.dims())), dims).shape();
}

}  // namespace

CUSTOM_OP_IMPL(string_concat, 2, 1, false, 0, 0) {
  const NDArray& z = block.output(0);
  if (z.isEmpty()) return Status::OK;

  const strings::Reader x(block.input(0));
  const strings::Reader y(block.input(1));
  const Shape xPositions = stretchedPositions(block.input(0), z.dims());
  const Shape yPositions = stretchedPositions(block.input(1), z.dims());

  TextList joined;
  for (LongType k = 0; k < z.lengthOf(); ++k) {
    joined.append(x.texts()[xPositions.offsetOf(k)]);
    joined.append(y.texts()[yPositions.offsetOf(k)]);
    joined.endText();
  }
  strings::write(joined.texts(), z);
  return Status::OK;
}

DECLARE_SHAPE_FN(string_concat) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.input(1);
  require(!x.shape().isShapeless() && !y.shape().isShapeless(),
          "the rank-0 empty array cannot be broadcast");
  return block.outputShapes(Shape(UTF8, broadcastDims(x.dims(), y.dims())));
}

DECLARE_TYPES(string_concat) {
  getOpDescriptor()->setAllowedInputTypes({ALL_STRINGS})->setAllowedOutputTypes({ALL_STRINGS});
}

DESCRIBE_OP(string_concat) {
  op.summary("Each string of x followed by that of y.");
  op.input("x").input("y").output("z").shaped("x and y, broadcast").typed("utf8");
  op.onnx("StringConcat");
}

}  // namespace sd::ops
