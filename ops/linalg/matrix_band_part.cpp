#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// Bound `side` is input `side + 1`, or else integer argument `side`. `extent` limits it.
LongType bandBound(const Context& block, int side, std::string_view name, LongType extent) {
  const NDArray* input = block.optionalInput(side + 1);
  require(input == nullptr || input->shape().isScalarLike(), "{} must be a single number", name);

  const LongType bound = input != nullptr ? input->e<LongType>(0) : block.intArg(side);
  require((bound > -extent && bound < extent) || extent == 0, "{} must be in ({}, {}), got {}",
          name, -extent, extent, bound);
  return bound < 0 ? linalg::kEveryDiagonal : bound;
}

/// The op is its own gradient.
Status keepBand(Context& block) {
  const NDArray& x = block.input(0);
  linalg::requireMatrices("x", x);
  require(block.width() == 3 || (block.width() == 1 && block.numI() == 2),
          "num_lower and num_upper must be two inputs or two integer arguments");

  const linalg::Band band = {bandBound(block, 0, "num_lower", x.sizeAt(-2)),
                             bandBound(block, 1, "num_upper", x.sizeAt(-1))};
  linalg::copyBand(x, band, block.output(0));
  return Status::OK;
}

void describeBand(OpDescription& op) {
  op.optionalInput("num_lower_input").indices().optionalInput("num_upper_input").indices();
  op.optionalIntArg("num_lower").optionalIntArg("num_upper");
}

}  // namespace

CONFIGURABLE_OP_IMPL(matrix_band_part, 1, 1, true, 0, 0) {
  return keepBand(block);
}

DECLARE_TYPES(matrix_band_part) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(0, {ALL_NUMBERS_AND_BOOL})
      ->setSameMode(true);
}

DESCRIBE_OP(matrix_band_part) {
  op.summary("Keeps so many diagonals below and above the main one, or all for a negative count.");
  describeBand(op.input("x").shaped("[..., M, N]").output("y"));
  op.gradient("matrix_band_part_bp").tensorflow("MatrixBandPart");
}

DECLARE_SYN(band_part, matrix_band_part);

CONFIGURABLE_OP_IMPL(matrix_band_part_bp, 1, 1, true, 0, 0) {
  return keepBand(block);
}

DECLARE_TYPES(matrix_band_part_bp) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setSameMode(true);
}

DESCRIBE_OP(matrix_band_part_bp) {
  describeBand(op.summary("The gradient of matrix_band_part.").input("grad").output("grad_x"));
}

}  // namespace sd::ops
