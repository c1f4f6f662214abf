#include "arrays/overlap.h"
#include "kernels/indexing/scatter.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

struct ScatterUpdateArguments {
  explicit ScatterUpdateArguments(const Context& block) {
    const LongType code = block.intArg(0);
    require(code >= 0 && code <= static_cast<int>(kernels::Combine::Assign),
            "op must be in [0, 6], got {}", code);
    combine = static_cast<kernels::Combine>(code);

    const LongType axisCount = block.intArg(1);
    const DimSpan rest = block.intArgs().from(2);
    require(axisCount >= 0 && axisCount < rest.size(),
            "num_axes is {}, but {} integers follow for the axes and num_indices", axisCount,
            rest.size());
    spanned = AxisSet::of(rest.first(static_cast<int>(axisCount)), block.input(0).rankOf());
    indices = rest.from(static_cast<int>(axisCount) + 1);
  }

  kernels::Combine combine;
  AxisSet spanned;
  DimSpan indices;
};

}  // namespace

CONFIGURABLE_OP_IMPL(scatter_update, 2, 1, true, 0, -1) {
  const NDArray& x = block.input(0);
  const NDArray& updates = block.input(1);
  const auto [combine, spanned, indices] = ScatterUpdateArguments(block);
  require(!repeatsElements(x.shape()), "x cannot be written: its strides {} repeat elements",
          x.strides());

  const LongType length = lengthAlong(x.dims(), spanned);
  require(updates.rankOf() == x.rankOf() && lengthAlong(updates.dims(), spanned) == length,
          "updates of shape {} do not have the slices of shape {}", updates.dims(), x.dims());
  const LongType needed = checkedProduct(indices.size(), length);
  require(needed <= updates.lengthOf(), "updates of shape {} have fewer than {} slices",
          updates.dims(), indices.size());

  const LongType slices = lengthAlong(x.dims(), spanned.complement(x.rankOf()));
  for (const LongType index : indices) {
    require(index >= 0 && index < slices, "index {} is out of range for the {} slices of shape {}",
            index, slices, x.dims());
  }

  const NDArray used = kernels::contiguous(views::moveToBack(updates, spanned))
                           .view(Shape::vector(updates.dataType(), needed));
  const kernels::IndexedAxes others = {0, x.rankOf() - spanned.size()};
  kernels::scatterInto({combine, others, {indices.begin(), indices.end()}, used},
                       views::moveToBack(x, spanned));
  kernels::copy(x, block.output(0));
  return Status::OK;
}
DECLARE_SYN(scatterupdate, scatter_update);

DECLARE_TYPES(scatter_update) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(scatter_update) {
  op.summary("Combines slices a of x, which it changes in place, with the slices u of updates.");
  op.changedInput("x").input("updates").output("y");
  op.intArg("op").about("0 a + u, 1 a - u, 2 a * u, 3 a / u, 4 u - a, 5 u / a, 6 u");
  op.intArg("num_axes").intArgs("axes_count_and_indices");
  op.about("the num_axes axes that a slice spans, a count that is ignored, and the indices");
}

}  // namespace sd::ops
