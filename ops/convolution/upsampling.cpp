#include "kernels/activation.h"
#include "kernels/copy.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

struct Upsampling {
  explicit Upsampling(const Context& block)
      : firstAxis(block.intArg(2, 0) != 0 ? 2 : 1), factors(block.intArgs().first(2)) {
    require(block.input(0).rankOf() == 4, "x must have rank 4, got shape {}",
            block.input(0).dims());
    require(factors[0] > 0 && factors[1] > 0, "the factors must be positive, got {}", factors);
  }

  int firstAxis;
  DimSpan factors;
};

}  // namespace

CUSTOM_OP_IMPL(upsampling2d, 1, 1, false, 0, 2) {
  const auto [firstAxis, factors] = Upsampling(block);
  if (block.output(0).isEmpty()) return Status::OK;

  // Each spatial axis of the output splits in two, and x is broadcast along the inner one.
  NDArray x = block.input(0).view();
  Dims blocks = x.dims();
  for (int k = factors.size() - 1; k >= 0; --k) {
    x = views::insertAxis(x, firstAxis + k + 1);
    blocks.insert(firstAxis + k + 1, factors[k]);
  }
  kernels::copy(x, *views::tryReshape(block.output(0), blocks));
  return Status::OK;
}

DECLARE_SYN(upsampling, upsampling2d);

DECLARE_SHAPE_FN(upsampling2d) {
  const NDArray& x = block.input(0);
  const auto [firstAxis, factors] = Upsampling(block);

  Dims dims = x.dims();
  for (int k = 0; k < factors.size(); ++k) {
    dims[firstAxis + k] = checkedProduct(dims[firstAxis + k], factors[k]);
  }
  return block.outputShapes(Shape(x.dataType(), dims, x.ordering()));
}

DECLARE_TYPES(upsampling2d) {
  kernels::allowFloats(getOpDescriptor());
}

DESCRIBE_OP(upsampling2d) {
  op.summary("Repeats each pixel factor_h by factor_w times.");
  op.input("x").output("y").intArg("factor_h").intArg("factor_w").intArg("channels_first", 0);
}

}  // namespace sd::ops
