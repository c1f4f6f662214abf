// Cutting an array into consecutive pieces along one axis.
#include <algorithm>
#include <utility>

#include "ops/shape/arguments.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

struct SplitArguments {
  /// The first `inputs` inputs are those of the forward op.
  SplitArguments(const Context& block, int inputs) : count(block.intArg(0)) {
    require(count > 0, "num_splits must be positive, got {}", count);
    require(inputs == 1 || inputs == 2, "the inputs must be x and at most an axis, got {}", inputs);

    LongType given = 0;
    if (inputs == 2) {
      source = block.input(0).shape().isScalarLike() ? 1 : 0;
      given = shapes::readScalar<LongType>("axis", block.input(1 - source));
    }
    const NDArray& x = block.input(source);
    axis = normalizeAxis(block.numI() == 2 ? block.intArg(1) : given, x.rankOf());
    require(x.isEmpty() || x.sizeAt(axis) % count == 0,
            "axis {} of shape {} cannot be cut into {} equal pieces", axis, x.dims(), count);
  }

  ShapeList* pieceShapes(Context& block) const {
    Dims dims = block.input(source).dims();
    dims[axis] /= count;
    return shapes::repeatedShapes(block, shapes::shapeLike(block.input(source), dims), count);
  }

  LongType count;
  int source = 0;
  int axis;
};

struct SplitBySizesArguments {
  SplitBySizesArguments(const Context& block, int inputs)
      : sizes(kernels::readIntegers(block.input(1))) {
    const NDArray& x = block.input(0);
    const bool readsInput = block.numI() == 0 && inputs > 2;
    axis = normalizeAxis(
        readsInput ? shapes::readScalar<LongType>("axis", block.input(2)) : block.intArg(0, 0),
        x.rankOf());

    require(std::ranges::count(sizes, -1) <= 1, "sizes may hold only one -1");
    unclaimed = x.sizeAt(axis);
    for (const LongType size : sizes) {
      require(size >= -1, "a size must be -1 or more, got {}", size);
      require(size <= unclaimed, "the sizes add up to more than axis {} of shape {}", axis,
              x.dims());
      unclaimed -= std::max<LongType>(size, 0);
    }
    if (const auto rest = std::ranges::find(sizes, -1); rest != sizes.end()) {
      *rest = std::exchange(unclaimed, 0);
    }
  }

  ShapeList* pieceShapes(Context& block) const {
    ShapeList* pieces = block.outputShapes();
    Dims dims = block.input(0).dims();
    for (const LongType size : sizes) {
      dims[axis] = size;
      pieces->push_back(shapes::shapeLike(block.input(0), dims));
    }
    return pieces;
  }

  PoolVector<LongType> sizes;
  LongType unclaimed;
  int axis;
};

/// How many inputs precede the gradients of `pieces` pieces.
int inputsBeforeGradients(const Context& block, LongType pieces, int least) {
  require(pieces >= 0 && pieces <= block.width() - least,
          "a gradient for each of {} pieces is needed, got {} inputs in all", pieces,
          block.width());
  return block.width() - static_cast<int>(pieces);
}

}  // namespace

CUSTOM_OP_IMPL(split, 1, -1, false, 0, 1) {
  const auto [count, source, axis] = SplitArguments(block, block.width());
  kernels::split(block.input(source), axis, shapes::firstOutputs(block, count));
  return Status::OK;
}

DECLARE_SHAPE_FN(split) {
  return SplitArguments(block, block.width()).pieceShapes(block);
}

DECLARE_TYPES(split) {
  shapes::allowSplitTypes(getOpDescriptor());
}

DESCRIBE_OP(split) {
  op.summary("x cut into equal pieces along an axis, by default the first, as numpy.split.");
  op.input("x").optionalInput("axis_input").indices().about("may also come before x");
  op.outputs("y").shaped("x with axis divided by num_splits").typed("that of x");
  op.intArg("num_splits").optionalIntArg("axis").gradient("split_bp").tensorflow("Split");
}

CUSTOM_OP_IMPL(split_bp, -1, -1, false, 0, 1) {
  const int inputs = inputsBeforeGradients(block, block.intArg(0), 1);
  const auto [count, source, axis] = SplitArguments(block, inputs);
  kernels::join(block.inputs().last(count), block.output(source), axis);
  if (inputs == 2) block.output(1 - source).nullify();
  return Status::OK;
}

DECLARE_SHAPE_FN(split_bp) {
  const int inputs = inputsBeforeGradients(block, block.intArg(0), 1);
  shapes::requireGradients(*SplitArguments(block, inputs).pieceShapes(block), block, inputs);
  return shapes::shapesOfInputs(block, inputs);
}

DECLARE_TYPES(split_bp) {
  shapes::allowSplitTypes(getOpDescriptor());
}

DESCRIBE_OP(split_bp) {
  op.summary("The gradient of split: the pieces' gradients joined, and zero for an axis input.");
  op.input("x").optionalInput("axis_input").indices().inputs("grad_y");
  op.output("grad_x").optionalOutput("grad_axis_input").intArg("num_splits").optionalIntArg("axis");
}

CUSTOM_OP_IMPL(split_v, 2, -1, false, 0, -2) {
  const SplitBySizesArguments arguments(block, block.width());
  kernels::split(block.input(0), arguments.axis,
                 shapes::firstOutputs(block, std::ssize(arguments.sizes)));
  return Status::OK;
}

DECLARE_SHAPE_FN(split_v) {
  return SplitBySizesArguments(block, block.width()).pieceShapes(block);
}

DECLARE_TYPES(split_v) {
  shapes::allowSplitTypes(getOpDescriptor())
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedInputTypes(2, {ALL_INTS});
}

DESCRIBE_OP(split_v) {
  op.summary("x cut along an axis into pieces of given sizes. One may be -1, for the rest.");
  op.input("x").input("sizes").indices().optionalInput("axis_input").indices();
  op.outputs("y").shaped("x with one of sizes along axis").optionalIntArg("axis");
  op.gradient("split_v_bp").tensorflow("SplitV");
}

CUSTOM_OP_IMPL(split_v_bp, 2, 1, false, 0, -2) {
  const int inputs = inputsBeforeGradients(block, block.input(1).lengthOf(), 2);
  const SplitBySizesArguments arguments(block, inputs);
  if (arguments.unclaimed > 0) block.output(0).nullify();
  kernels::join(block.inputs().subspan(inputs), block.output(0), arguments.axis);
  return Status::OK;
}

DECLARE_SHAPE_FN(split_v_bp) {
  const int inputs = inputsBeforeGradients(block, block.input(1).lengthOf(), 2);
  shapes::requireGradients(*SplitBySizesArguments(block, inputs).pieceShapes(block), block, inputs);
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(split_v_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(split_v_bp) {
  op.summary("The gradient of split_v: the pieces' gradients joined, and zeros after them.");
  op.input("x").input("sizes").indices().optionalInput("axis_input").indices().inputs("grad_y");
  op.output("grad_x").optionalIntArg("axis");
}

}  // namespace sd::ops
