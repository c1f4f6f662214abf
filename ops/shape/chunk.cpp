#include <algorithm>
#include <numeric>

#include "kernels/moving/dense.h"
#include "ops/common/string_numbers.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

struct ChunkArguments {
  /// The first `inputs` inputs are those of the forward op.
  ChunkArguments(const Context& block, LongType inputs)
      : count(block.intArg(0)), axis(normalizeAxis(block.intArg(1, 0), block.input(0).rankOf())) {
    require(count > 0 && count <= shapes::kMaxOutputs, "chunks must be in [1, {}], got {}",
            shapes::kMaxOutputs, count);
    require(inputs == 1 || inputs == 2, "the inputs must be x and at most sizes, got {}", inputs);

    const LongType extent = block.input(0).dims()[axis];
    sizes = inputs == 2 ? kernels::readIntegers(block.input(1))
                        : PoolVector<LongType>(count, divideRoundingUp(extent, count));
    require(std::ssize(sizes) == count, "sizes must hold {} values, got {}", count, sizes.size());

    LongType rest = extent;
    for (LongType& size : sizes) {
      if (inputs == 1) size = std::min(size, rest);
      require(size >= 0, "a size cannot be negative, got {}", size);
      rest -= std::min(size, rest + 1);
    }
    require(rest == 0, "the sizes {} must add up to {}", DimSpan(sizes).first(kMaxRank), extent);
  }

  ShapeList* chunkShapes(Context& block) const {
    ShapeList* chunks = block.outputShapes();
    Dims dims = block.input(0).dims();
    for (const LongType size : sizes) {
      dims[axis] = size;
      chunks->push_back(shapes::shapeLike(block.input(0), dims));
    }
    return chunks;
  }

  LongType count;
  int axis;
  PoolVector<LongType> sizes;
};

std::optional<NDArray> chunkView(const Context& block, int output) {
  // Each view reads all sizes, which for very many chunks takes longer than copying them.
  constexpr LongType kMostViews = 256;
  if (output >= block.intArg(0) || block.intArg(0) > kMostViews) return std::nullopt;

  const ChunkArguments chunks(block, block.width());
  const LongType start = std::reduce(chunks.sizes.begin(), chunks.sizes.begin() + output);
  return views::slice(block.input(0), chunks.axis, start, chunks.sizes[output]);
}

ChunkArguments chunkGradientArguments(const Context& block) {
  return {block, block.width() - std::clamp<LongType>(block.intArg(0), 0, block.width())};
}

OpDescription& describeChunks(OpDescription& op) {
  op.optionalInput("sizes").indices().about("one for each chunk, adding up to the axis");
  return op.intArg("chunks").intArg("axis", 0);
}

}  // namespace

CUSTOM_OP_IMPL(chunk, 1, -1, false, 0, 1) {
  return moveElements(block, [](Context& call) {
    const ChunkArguments chunks(call, call.width());
    kernels::split(call.input(0), chunks.axis, shapes::firstOutputs(call, chunks.count));
  });
}

DECLARE_SHAPE_FN(chunk) {
  return ChunkArguments(block, block.width()).chunkShapes(block);
}

DECLARE_TYPES(chunk) {
  shapes::allowIndexedCopyTypes(getOpDescriptor())
      ->setSameMode(false)
      ->setAllowedOutputTypes({INHERIT, ALL_STRINGS});
}

DESCRIBE_OP(chunk) {
  op.summary(
      "x cut along an axis into chunks of the given sizes. By default they have one size, rounded "
      "up, and the last get what is left.");
  describeChunks(op.input("x")).outputs("y").shaped("x with one of sizes along axis");
  op.viewOf(chunkView).gradient("chunk_bp").onnx("Split");
}

CUSTOM_OP_IMPL(chunk_bp, -1, 1, false, 0, 1) {
  const ChunkArguments chunks = chunkGradientArguments(block);
  kernels::join(block.inputs().last(chunks.count), block.output(0), chunks.axis);
  return Status::OK;
}

DECLARE_SHAPE_FN(chunk_bp) {
  const ChunkArguments chunks = chunkGradientArguments(block);
  shapes::requireGradients(*chunks.chunkShapes(block), block,
                           block.width() - static_cast<int>(chunks.count));
  return shapes::shapesOfInputs(block);
}

DECLARE_TYPES(chunk_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(chunk_bp) {
  op.summary("The gradient of chunk: the chunks' gradients joined.");
  describeChunks(op.input("x").shapeOnly()).inputs("grad_y").output("grad_x");
}

}  // namespace sd::ops
