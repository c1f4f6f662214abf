#include "ops/common/string_numbers.h"
#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"
#include "ops/shape/repetition.h"

namespace sd::ops {
namespace {

struct TileArguments {
  TileArguments(const Context& block, const NDArray* repsInput) {
    const DimSpan own = block.input(0).dims();
    const Dims reps =
        shapes::listOr(block.numI() == own.size() ? nullptr : repsInput, block.intArgs());
    require(reps.size() == own.size(), "reps must hold a count for each axis of shape {}, got {}",
            own, reps);

    for (int axis = 0; axis < own.size(); ++axis) {
      require(reps[axis] > 0 || (reps[axis] == 0 && block.boolArg(0, false)),
              "reps must be positive, got {}", reps);
      dims.push_back(checkedProduct(own[axis], reps[axis]));
      repetition.addCopiesAxis(reps[axis]);
      repetition.addOriginalAxis(own[axis]);
    }
  }

  Dims dims;
  shapes::Repetition repetition;
};

struct TileGradientArguments : TileArguments {
  explicit TileGradientArguments(const Context& block)
      : TileArguments(block, block.width() > 2 ? &block.input(1) : nullptr),
        grad(shapes::gradientOf(dims, block.input(block.width() > 2 ? 2 : 1))) {}

  NDArray grad;
};

}  // namespace

CUSTOM_OP_IMPL(tile, 1, 1, false, 0, -2) {
  return moveElements(block, [](Context& call) {
    TileArguments(call, call.optionalInput(1)).repetition.spread(call.input(0), call.output(0));
  });
}

DECLARE_SHAPE_FN(tile) {
  const TileArguments arguments(block, block.optionalInput(1));
  return block.outputShapes(shapes::shapeLike(block.input(0), arguments.dims));
}

DECLARE_TYPES(tile) {
  shapes::allowStringCopyTypes(getOpDescriptor())->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(tile) {
  op.summary("The whole of x repeated reps[k] times along each axis k.");
  op.input("x").optionalInput("reps_input").indices().output("y").shaped("x times reps");
  op.intArgs("reps").boolArg("allow_zero", false).about("a count may be 0");
  op.gradient("tile_bp").onnx("Tile").tensorflow("Tile");
}

CUSTOM_OP_IMPL(tile_bp, 2, 1, false, 0, -2) {
  const TileGradientArguments arguments(block);
  arguments.repetition.collect(arguments.grad, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(tile_bp) {
  const TileGradientArguments checked(block);
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(tile_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(tile_bp) {
  op.summary("The gradient of tile: the sum of grad over the copies of each element.");
  op.input("x").optionalInput("reps_input").indices().input("grad");
  op.output("grad_x").intArgs("reps").boolArg("allow_zero", false);
}

}  // namespace sd::ops
