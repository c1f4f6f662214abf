#include <algorithm>
#include <cstring>

#include "kernels/moving/dense.h"
#include "ops/common/dtype_rules.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

/// The patches along the height (axis 0) or the width (axis 1) of an image.
struct PatchAxis {
  PatchAxis(const Context& block, int axis)
      : size(block.input(0).sizeAt(1 + axis)),
        kernel(block.intArg(axis)),
        stride(block.intArg(2 + axis)),
        rate(block.intArg(4 + axis)) {
    require(kernel > 0 && stride > 0 && rate > 0,
            "kernel sizes, strides and rates must be positive, got {}", block.intArgs().first(6));
    const LongType extent = checkedSum(checkedProduct(kernel - 1, rate), 1);

    if (block.intArg(6) != 0) {
      patches = divideRoundingUp(size, stride);
      padding = std::max<LongType>(checkedSum((patches - 1) * stride, extent) - size, 0) / 2;
    } else {
      require(extent - size <= stride, "a patch of extent {} does not fit into {} pixels", extent,
              size);
      patches = size >= extent ? (size - extent) / stride + 1 : 0;
    }
  }

  /// The pixel that a patch reads at one place of its kernel. It may lie outside the image.
  LongType pixel(LongType patch, LongType place) const {
    return patch * stride - padding + place * rate;
  }

  bool contains(LongType position) const { return position >= 0 && position < size; }

  LongType size;
  LongType kernel;
  LongType stride;
  LongType rate;
  LongType patches;
  LongType padding = 0;
};

class Patches {
 public:
  explicit Patches(const Context& block)
      : images_(batchOf(block)),
        rows_(block, 0),
        columns_(block, 1),
        channels_(images_.sizeAt(3)) {}

  Shape shape() const {
    return {images_.dataType(),
            {images_.sizeAt(0), rows_.patches, columns_.patches, patchLength()},
            images_.ordering()};
  }

  /// Calls `visit(patchOffset, imageOffset, length)` for the runs of elements in one row of
  /// patches, counted through the batch. An imageOffset of -1 is padding.
  template <class Visit>
  void forEachRun(LongType patchRow, const Visit& visit) const {
    const LongType firstRow = patchRow / rows_.patches * rows_.size;
    const LongType patch = patchRow % rows_.patches;
    const LongType lineLength = columns_.kernel * channels_;

    LongType offset = patchRow * columns_.patches * patchLength();
    for (LongType column = 0; column < columns_.patches; ++column) {
      const LongType left = columns_.pixel(column, 0);
      const bool isOneRun =
          columns_.rate == 1 && left >= 0 && left + columns_.kernel <= columns_.size;

      for (LongType place = 0; place < rows_.kernel; ++place, offset += lineLength) {
        const LongType y = rows_.pixel(patch, place);
        const LongType line = (firstRow + y) * columns_.size;
        if (!rows_.contains(y) || isOneRun) {
          visit(offset, rows_.contains(y) ? (line + left) * channels_ : -1, lineLength);
          continue;
        }
        for (LongType k = 0; k < columns_.kernel; ++k) {
          const LongType x = columns_.pixel(column, k);
          visit(offset + k * channels_, columns_.contains(x) ? (line + x) * channels_ : -1,
                channels_);
        }
      }
    }
  }

 private:
  static const NDArray& batchOf(const Context& block) {
    requireRank("images", block.input(0), 4);
    return block.input(0);
  }

  LongType patchLength() const { return productOf({rows_.kernel, columns_.kernel, channels_}); }

  const NDArray& images_;
  PatchAxis rows_;
  PatchAxis columns_;
  LongType channels_;
};

template <class T>
void addPatches(const Patches& patches, const NDArray& gradient, T* sums) {
  const T* terms = gradient.data<T>();
  const LongType rows = gradient.sizeAt(1);
  const LongType imageCost = gradient.lengthOf() / gradient.sizeAt(0);

  // The patches of one image overlap, so it stays with one thread.
  parallel_for(gradient.sizeAt(0), grainFor(imageCost), [&](LongType begin, LongType end) {
    for (LongType row = begin * rows; row < end * rows; ++row) {
      patches.forEachRun(row, [&](LongType patch, LongType image, LongType length) {
        if (image < 0) return;
        for (LongType k = 0; k < length; ++k) sums[image + k] += terms[patch + k];
      });
    }
  });
}

void describePatches(OpDescription& op) {
  op.intArg("kernel_height").intArg("kernel_width").intArg("stride_height").intArg("stride_width");
  op.intArg("rate_height").about("the dilation").intArg("rate_width").about("the dilation");
  op.intArg("same_padding").about("1 for SAME padding with zeros, 0 for none");
}

}  // namespace

CUSTOM_OP_IMPL(extract_image_patches, 1, 1, false, 0, 7) {
  const NDArray& out = block.output(0);
  if (out.isEmpty()) return Status::OK;

  const Patches patches(block);
  const NDArray images = kernels::contiguous(block.input(0));
  const kernels::DenseOutput dense(out, out.dataType());
  const std::byte* source = images.bytes();
  std::byte* target = dense.array().bytes();
  const LongType width = elementSize(out.dataType());

  const auto copyRun = [=](LongType patch, LongType image, LongType length) {
    if (image < 0) {
      std::memset(target + patch * width, 0, length * width);
    } else {
      std::memcpy(target + patch * width, source + image * width, length * width);
    }
  };
  const LongType rows = out.sizeAt(0) * out.sizeAt(1);
  parallel_for(rows, grainFor(out.lengthOf() / rows), [&](LongType begin, LongType end) {
    for (LongType row = begin; row < end; ++row) patches.forEachRun(row, copyRun);
  });
  dense.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(extract_image_patches) {
  return block.outputShapes(Patches(block).shape());
}

DECLARE_TYPES(extract_image_patches) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(extract_image_patches) {
  op.summary("Lays each window of the images out along the channel axis.");
  op.input("images").shaped("[N, H, W, C]").output("patches").shaped("[N, oH, oW, kH kW C]");
  describePatches(op.gradient("extract_image_patches_bp").tensorflow("ExtractImagePatches"));
}

CONFIGURABLE_OP_IMPL(extract_image_patches_bp, 2, 1, false, 0, 7) {
  const Patches patches(block);
  const NDArray& gradient = imageGradient(block, patches.shape().dims());
  const DataType type = computeType(block.output(0).dataType());

  const kernels::DenseOutput sums(block.output(0), type);
  sums.array().nullify();
  if (!gradient.isEmpty()) {
    const NDArray terms = kernels::contiguous(gradient, type);
    dispatch<RealTypes>(type, [&]<class T>() { addPatches(patches, terms, sums.data<T>()); });
  }
  sums.commit();
  return Status::OK;
}

DECLARE_TYPES(extract_image_patches_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(extract_image_patches_bp) {
  op.summary("The gradient of extract_image_patches.");
  describePatches(op.input("images").input("grad").output("grad_images"));
}

}  // namespace sd::ops
