#include "kernels/moving/dense.h"
#include "kernels/windows/im2col.h"
#include "ops/convolution/listed_window.h"

namespace sd::ops {
namespace {

struct PatchFolding {
  explicit PatchFolding(const Context& block) {
    const NDArray& columns = block.input(0);
    const Dims lengths = kernels::readDims(block.input(1));
    const Dims kernel = kernels::readDims(block.input(2));
    requireRank("columns", columns, 3);
    require(!lengths.empty() && lengths.size() <= kernels::kSpatialAxes &&
                kernel.size() == lengths.size(),
            "image_shape and kernel_shape must both have 1, 2 or 3 numbers, got {} and {}", lengths,
            kernel);

    window = ListedWindow(kernel, block.intArgs()).over(lengths);
    require(columns.sizeAt(1) % window.taps() == 0 && columns.sizeAt(2) == window.outputPixels(),
            "columns must have shape [N, C * {}, {}] for these windows, got {}", window.taps(),
            window.outputPixels(), columns.dims());

    images = patches = {columns.sizeAt(0), columns.sizeAt(1) / window.taps()};
    images.append(lengths);
    patches.append(window.along(&kernels::WindowAxis::kernel));
    patches.append(outputLengths(window));
  }

  kernels::Window window;
  Dims images;
  Dims patches;
};

void allowFolding(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedInputTypes(2, {ALL_INTS})
      ->setSameMode(true);
}

void describeFolding(OpDescription& op) {
  op.input("columns").shaped("[N, C * taps, windows]");
  op.input("image_shape").indices().input("kernel_shape").indices();
  op.intArgs("window").about(kWindowLists);
}

}  // namespace

CUSTOM_OP_IMPL(fold_patches, 3, 1, false, 0, -2) {
  const PatchFolding folding(block);
  kernels::patchesToImages(folding.window, views::reshape(block.input(0), folding.patches),
                           withThreeSpatialAxes(block.output(0)));
  return Status::OK;
}

DECLARE_SHAPE_FN(fold_patches) {
  return block.outputShapes(Shape(block.input(0).dataType(), PatchFolding(block).images));
}

DECLARE_TYPES(fold_patches) {
  allowFolding(getOpDescriptor());
}

DESCRIBE_OP(fold_patches) {
  op.summary("As col2im along one to three axes, with each window's cells in one column.");
  describeFolding(op);
  op.output("y").shaped("[N, C] and image_shape").gradient("fold_patches_bp").onnx("Col2Im");
}

CUSTOM_OP_IMPL(fold_patches_bp, 4, 1, false, 0, -2) {
  const PatchFolding folding(block);
  const kernels::ReshapedOutput patches(block.output(0), folding.patches);
  kernels::imagesToPatches(folding.window, withThreeSpatialAxes(block.input(3)), patches.array());
  patches.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(fold_patches_bp) {
  requireDims("grad", block.input(3), PatchFolding(block).images);
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(fold_patches_bp) {
  allowFolding(getOpDescriptor());
}

DESCRIBE_OP(fold_patches_bp) {
  op.summary("The gradient of fold_patches.");
  describeFolding(op);
  op.input("grad").output("grad_columns");
}

}  // namespace sd::ops
