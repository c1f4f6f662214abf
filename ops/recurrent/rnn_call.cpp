#include "ops/recurrent/rnn_call.h"

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "ops/recurrent/plain_recurrence.h"

namespace sd::ops::recurrent {

RnnCall::RnnCall(Context& block, RnnForm form, bool isGradient)
    : block_(block),
      form_(form),
      layout_(form.isStatic || block.intArg(0, 0) != 0 ? Layout::TimeBatchFeature
                                                       : Layout::BatchTimeFeature),
      inputCount_(block.width() - (isGradient ? form.results() : 0)) {
  InputReader inputs(block, 3);
  const NDArray x = timeMajor(inputs.x(), layout_);
  for (int d = 0; d < form.directions; ++d) {
    const LongType units = inputs.unitsOf("wx");
    layers_[d] = {timeMajor(inputs.x(), layout_, d == 1), inputs.take("wx", {x.sizeAt(2), units}),
                  inputs.take("wh", {units, units}), inputs.take("b", {2 * units}), NDArray()};
  }

  const int optional = inputCount_ - inputs.position();
  require(optional >= 0 && optional <= form.directions + 1, "{} inputs are too {}", block.width(),
          std::string_view(optional < 0 ? "few" : "many"));
  const bool hasStates =
      optional > 1 || (optional == form.directions && block.input(4).rankOf() == 2);
  for (int d = 0; d < form.directions; ++d) {
    layers_[d].h0 = inputs.takeIf(hasStates, "h0", {x.sizeAt(1), unitsOf(d)});
  }
  if (inputs.position() < inputCount_) lengths_ = inputs.takeLengths("lengths", x.sizeAt(1));
}

ShapeList* RnnCall::shapes() const {
  const NDArray& x = block_.input(0);
  ShapeList* shapes = block_.outputShapes();
  for (int k = 0; k < form_.sequences(); ++k) {
    const LongType units = unitsOf(k) + (joinsDirections() ? unitsOf(1) : 0);
    shapes->push_back(Shape(x.dataType(), withFeatures(x, layout_, units), x.ordering()));
  }
  for (int d = 0; d < form_.directions; ++d) {
    shapes->push_back(Shape(x.dataType(), {layers_[d].x.sizeAt(1), unitsOf(d)}, x.ordering()));
  }
  return shapes;
}

Status RnnCall::run() const {
  for (int d = 0; d < form_.directions; ++d) {
    const PlainRnn rnn(withOneBias(layers_[d]), windowFor(d));
    kernels::copy(rnn.sequenceOf(rnn.h()), partOf(block_.output(sequenceIndex(d)), d));
    kernels::copy(lastOf(rnn.h()), block_.output(form_.sequences() + d));
  }
  return Status::OK;
}

Status RnnCall::differentiate() const {
  NDArray dx(Shape(computeType(block_.input(0).dataType()), block_.input(0).dims()));
  for (int d = 0; d < form_.directions; ++d) {
    const PlainRnn rnn(withOneBias(layers_[d]), windowFor(d));
    const Layer g = rnn.differentiate(partOf(block_.input(inputCount_ + sequenceIndex(d)), d),
                                      block_.input(inputCount_ + form_.sequences() + d));
    const NDArray total = timeMajor(dx, layout_, d == 1);
    kernels::map(formula::add, {total, g.x}, {total});

    OutputWriter(block_, 1 + 3 * d).write({g.wx, g.wh, views::broadcast(g.bias, {2, unitsOf(d)})});
    if (!layers_[d].h0.isEmpty()) block_.output(1 + 3 * form_.directions + d).assign(g.h0);
  }

  kernels::copy(dx, block_.output(0));
  if (!lengths_.isEmpty()) block_.output(inputCount_ - 1).nullify();
  return Status::OK;
}

Window RnnCall::windowFor(int direction) const {
  // Going forward only, a length past the end does no harm.
  const LongType longest =
      form_.directions == 1 ? std::numeric_limits<LongType>::max() : layers_[0].x.sizeAt(0);
  return windowOf(lengths_, longest, direction == 1);
}

NDArray RnnCall::partOf(const NDArray& sequence, int direction) const {
  const LongType first = joinsDirections() && direction == 1 ? unitsOf(0) : 0;
  return views::slice(timeMajor(sequence, layout_, direction == 1), 2, first, unitsOf(direction));
}

}  // namespace sd::ops::recurrent
