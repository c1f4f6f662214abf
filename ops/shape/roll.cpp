#include "kernels/moving/dense.h"
#include "ops/shape/gradients.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

class Roll {
 public:
  /// The shifts and axes are the inputs from `firstList` on, or else the arguments.
  Roll(const Context& block, int firstList) : dims_(block.input(0).dims()) {
    shifts_ = Dims::filled(dims_.size(), 0);

    if (block.width() > firstList) {
      require(block.width() == firstList + 2, "shifts and axes must both be inputs, or neither");
      const NDArray& shifts = block.input(firstList);
      const NDArray& axes = block.input(firstList + 1);
      require(shifts.rankOf() == axes.rankOf() && shifts.lengthOf() == axes.lengthOf(),
              "shifts and axes must be alike, got shapes {} and {}", shifts.dims(), axes.dims());

      const PoolVector<LongType> amounts = kernels::readIntegers(shifts);
      const PoolVector<LongType> listed = kernels::readIntegers(axes);
      for (std::size_t k = 0; k < listed.size(); ++k) add(listed[k], amounts[k]);
    } else if (block.numI() > 1) {
      for (const LongType axis : block.intArgs().from(1)) add(axis, block.intArg(0));
    } else {
      require(block.numI() == 1, "shift is needed, as an argument or as an input");
      dims_ = {block.input(0).lengthOf()};
      shifts_ = {0};
      add(0, block.intArg(0));
    }
  }

  Roll& undone() {
    for (int axis = 0; axis < dims_.size(); ++axis) {
      if (shifts_[axis] > 0) shifts_[axis] = dims_[axis] - shifts_[axis];
    }
    return *this;
  }

  void apply(const NDArray& x, const NDArray& y) const {
    if (y.isEmpty()) return;

    if (const auto target = views::tryReshape(y, dims_)) {
      rollFrom(0, views::reshape(x, dims_), *target);
    } else {
      const kernels::DenseOutput dense(y, y.dataType());
      apply(x, dense.array());
      dense.commit();
    }
  }

 private:
  /// Keeps each shift in [0, size).
  void add(LongType givenAxis, LongType shift) {
    const int axis = normalizeAxis(givenAxis, dims_.size());
    const LongType size = dims_[axis];
    if (size > 0) shifts_[axis] = (shifts_[axis] + shift % size + size) % size;
  }

  /// Each shifted axis has a head and a tail, which swap places.
  void rollFrom(int axis, const NDArray& x, const NDArray& y) const {
    while (axis < dims_.size() && shifts_[axis] == 0) ++axis;
    if (axis == dims_.size()) {
      kernels::copy(x, y);
      return;
    }

    const LongType tail = shifts_[axis];
    const LongType head = dims_[axis] - tail;
    rollFrom(axis + 1, views::slice(x, axis, head, tail), views::slice(y, axis, 0, tail));
    rollFrom(axis + 1, views::slice(x, axis, 0, head), views::slice(y, axis, tail, head));
  }

  Dims dims_;
  Dims shifts_;
};

void describeShifts(OpDescription& op) {
  op.optionalInput("shifts_input").indices().optionalInput("axes_input").indices();
  op.optionalIntArg("shift").about("the same for all axes").intArgs("axes");
}

}  // namespace

CONFIGURABLE_OP_IMPL(roll, 1, 1, true, 0, 0) {
  Roll(block, 1).apply(block.input(0), block.output(0));
  return Status::OK;
}

DECLARE_TYPES(roll) {
  shapes::allowCopyTypes(getOpDescriptor())
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedInputTypes(2, {ALL_INTS});
}

DESCRIBE_OP(roll) {
  op.summary("x rotated along some axes, or as a flat list if there are none, as numpy.roll.");
  describeShifts(op.input("x").output("y"));
  op.gradient("roll_bp").tensorflow("Roll");
}

CONFIGURABLE_OP_IMPL(roll_bp, 2, 1, false, 0, 0) {
  const NDArray grad = shapes::gradientOf(block.input(0).dims(), block.input(1));
  Roll(block, 2).undone().apply(grad, block.output(0));
  return Status::OK;
}

DECLARE_TYPES(roll_bp) {
  shapes::allowGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(roll_bp) {
  op.summary("The gradient of roll: grad rotated back.");
  describeShifts(op.input("x").input("grad").output("grad_x"));
}

}  // namespace sd::ops
