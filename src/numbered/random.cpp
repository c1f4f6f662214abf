#include "numbered/random.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formulas/arithmetic.h"
#include "formulas/distributions.h"
#include "formulas/exp_log.h"
#include "formulas/special_functions.h"
#include "kernels/moving/dense.h"
#include "kernels/random/distributions.h"
#include "kernels/random/draws.h"
#include "ndops/views.h"
#include "numbered/operand.h"

namespace sd::numbered {
namespace {

using graph::RandomGenerator;
using enum random::Ops;

/// libnd4j hands out draws along memory if all arrays share one column-major layout, and otherwise
/// by rows. This gives views in whose row-major order the draws fall.
class DrawOrder {
 public:
  explicit DrawOrder(const NDArray& z, Operands others = {})
      : z_(z), byColumns_(z.ordering() == 'f' && z.ews() == 1) {
    require(isFloat(z.dataType()), "z must be a float array, got {}", z.dataType());
    for (int k = 0; k < others.size(); ++k) {
      byColumns_ = byColumns_ && others[k].isSameShape(z) && others[k].strides() == z.strides();
    }
  }

  NDArray output() const { return arranged(z_); }

  /// Paired with z, and safe to read while z is written.
  NDArray input(const NDArray& array) const {
    return arranged(Operand(views::pairWith(array, z_)).apartFrom(z_));
  }

 private:
  NDArray arranged(const NDArray& array) const {
    return byColumns_ ? views::transpose(array) : array.view();
  }

  const NDArray& z_;
  bool byColumns_;
};

[[noreturn]] void refuseForm(random::Ops op, const char* arrays) {
  fail("there is no random op {} that takes {}", static_cast<int>(op), arrays);
}

void fillLinspace(double from, double to, double step, const NDArray& z) {
  const auto last = static_cast<double>(std::max<LongType>(z.lengthOf() - 1, 1));
  kernels::fillByTiles(z, DOUBLE, 2, [=](LongType first, LongType count, void* tile) {
    auto* values = static_cast<double*>(tile);
    const auto start = static_cast<double>(first);
    const auto size = static_cast<int>(count);
    if (step != 0) {
      for (int k = 0; k < size; ++k) values[k] = from + (start + k) * step;
      return;
    }
    for (int k = 0; k < size; ++k) {
      const double share = (start + k) / last;
      values[k] = from * (1 - share) + to * share;
    }
  });
}

void sample(random::Ops op, const RandomGenerator& generator, const NDArray& z, Extras p) {
  switch (op) {
    case UniformDistribution: return kernels::fillUniform(generator, p[0], p[1], z);
    case Linspace: return fillLinspace(p[0], p[1], p[2], z);
    case BernoulliDistribution: return kernels::fillBernoulli(generator, p[0], z);
    case ExponentialDistribution: return kernels::fillExponential(generator, p[0], z);
    case ExponentialDistributionInv:
      return kernels::mapDraws(formula::exponentialQuantile, {generator}, {}, z, {p[0]});
    case PoissonDistribution: return kernels::fillPoisson(generator, p.array(0), z);
    case GammaDistribution: return kernels::fillGamma(generator, p.array(0), p.array(1), z);
    default: refuseForm(op, "z alone");
  }
}

/// With an x, libnd4j's Poisson and gamma ops draw nothing but give their distribution functions.
void evaluateDistribution(random::Ops op, const NDArray& x, const NDArray& z, Extras p) {
  constexpr LongType kCost = 200;
  const double first = p[0];
  const double rate = op == GammaDistribution ? p[1] : 1;
  const NDArray dense = kernels::contiguous(x, DOUBLE);
  const double* values = dense.data<double>();

  kernels::fillByPosition(z, kCost, [=](LongType k) {
    if (!(values[k] > 0)) return 0.0;
    if (op == GammaDistribution) return special::lowerGamma(first, rate * values[k]);

    // libnd4j's P(0, λ) is 0.
    return values[k] < 1 ? 1.0 : special::upperGamma(std::floor(values[k]), first);
  });
}

void transformDraws(random::Ops op, const RandomGenerator& generator, const NDArray& x,
                    const NDArray& z, Extras p) {
  const kernels::Draws draws = {generator, z.dataType()};
  switch (op) {
    case DropOut:
    case DropOutInverted:
      return kernels::mapDraws(formula::dropoutDraw, draws, {x}, z,
                               {kernels::keepThreshold(p[0]), op == DropOut ? 1 : p[0]});
    case AlphaDropOut:
      return kernels::mapDraws(formula::affineDropoutDraw, draws, {x}, z,
                               {kernels::keepThreshold(p[0]), p[1], p[2], p[1] * p[3] + p[2]});
    case BernoulliDistribution: return kernels::mapDraws(formula::bernoulliDraw, draws, {x}, z);
    case ExponentialDistribution:
      return kernels::map(formula::exponentialAtRate, {x}, {z}, {p[0]}, z.dataType());
    case ExponentialDistributionInv:
      return kernels::map(formula::exponentialQuantile, {x}, {z}, {p[0]}, z.dataType());
    case PoissonDistribution:
    case GammaDistribution: return evaluateDistribution(op, x, z, p);
    default: refuseForm(op, "x and z");
  }
}

/// `y`, if it is given, holds the means.
void sampleNormal(random::Ops op, const RandomGenerator& generator, const NDArray* y,
                  const NDArray& z, Extras p) {
  const auto fill =
      op == TruncatedNormalDistribution ? kernels::fillTruncatedNormal : kernels::fillNormal;
  const DrawOrder order(z);
  const NDArray out = order.output();
  if (y == nullptr && op != LogNormalDistribution) return fill(generator, p[0], p[1], out);

  const NDArray values = NDArray::uninitialized(Shape(computeType(z.dataType()), out.dims()));
  fill(generator, y == nullptr ? p[0] : 0, p[1], values);
  if (y != nullptr) kernels::map(formula::add, {values, order.input(*y)}, {values});
  if (op == LogNormalDistribution) kernels::map(formula::exp, {values}, {values});
  out.assign(values);
}

/// `y`, if it is given, holds a probability for each trial, or in the Ex op for each element.
void sampleBinomial(random::Ops op, const RandomGenerator& generator, const NDArray* y,
                    const NDArray& z, Extras p) {
  constexpr int kMostTrials = std::numeric_limits<int>::max();
  require(p[0] >= 0 && p[0] <= kMostTrials, "trials must be in [0, {}], got {}", kMostTrials, p[0]);
  const auto trials = static_cast<LongType>(p[0]);

  const DrawOrder order(z);
  NDArray probabilities;
  if (y == nullptr) {
    probabilities = p.array(1);
  } else if (op == BinomialDistributionEx) {
    probabilities = views::reshape(order.input(*y), {z.lengthOf(), 1});
  } else {
    require(y->lengthOf() >= trials, "y must have a probability for each of {} trials, got {}",
            trials, y->lengthOf());
    probabilities = views::slice(views::reshape(*y, {y->lengthOf()}), 0, 0, trials).dup();
  }
  kernels::fillBinomial(generator, trials, probabilities, order.output());
}

void combine(random::Ops op, const RandomGenerator& generator, const NDArray& x, const NDArray& y,
             const NDArray& z, Extras p) {
  const NDArray* parameters = y.bytes() != z.bytes() ? &y : nullptr;
  switch (op) {
    case ProbablisticMerge: {
      const DrawOrder order(z, {x, y});
      return kernels::mapDraws(formula::mergeDraw, {generator, z.dataType()},
                               {order.input(x), order.input(y)}, order.output(), {p[0]});
    }
    case Choice: return kernels::fillChoices(generator, x, y, DrawOrder(z).output());
    case GaussianDistribution:
    case LogNormalDistribution:
    case TruncatedNormalDistribution: return sampleNormal(op, generator, parameters, z, p);
    case BinomialDistribution:
    case BinomialDistributionEx: return sampleBinomial(op, generator, parameters, z, p);
    default: refuseForm(op, "x, y and z");
  }
}

}  // namespace

void applyRandom(random::Ops op, RandomGenerator& generator, const NDArray& z, Extras extras) {
  if (!z.isEmpty()) sample(op, generator, DrawOrder(z).output(), extras);
  generator.advance(z.lengthOf());
}

void applyRandom(random::Ops op, RandomGenerator& generator, const NDArray& x, const NDArray& z,
                 Extras extras) {
  if (!z.isEmpty()) {
    const DrawOrder order(z, {x});
    transformDraws(op, generator, order.input(x), order.output(), extras);
  }
  generator.advance(z.lengthOf());
}

void applyRandom(random::Ops op, RandomGenerator& generator, const NDArray& x, const NDArray& y,
                 const NDArray& z, Extras extras) {
  if (!z.isEmpty()) combine(op, generator, x, y, z, extras);
  generator.advance(z.lengthOf());
}

}  // namespace sd::numbered
