#include "formulas/losses.h"

#define NDOPS_KERNEL_FILE "formulas/losses.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

constexpr double kHalfLogTwoPi = 0.91893853320467274178;

/// The gradients of a loss that depends only on p - y.
template <class V>
std::array<V, 2> andItsNegation(V dp) {
  return {dp, -dp};
}

/// Zeros and NaN stay as they are.
template <class V>
V signOfError(V error) {
  return where(error > 0, 1, where(error < 0, -1, error));
}

template <class V>
V absoluteLoss(V p, V y, V w) {
  return w * abs(p - y);
}
NDOPS_MAP_KERNEL(absoluteLoss, RealTypes, .inputs = 3)

template <class V>
std::array<V, 2> absoluteLossGradient(V p, V y, V g) {
  return andItsNegation(g * signOfError(p - y));
}
NDOPS_MAP_KERNEL(absoluteLossGradient, RealTypes, .inputs = 3, .cost = 2)

template <class V>
V squaredLoss(V p, V y, V w) {
  return w * ((p - y) * (p - y));
}
NDOPS_MAP_KERNEL(squaredLoss, RealTypes, .inputs = 3)

template <class V>
std::array<V, 2> squaredLossGradient(V p, V y, V g) {
  return andItsNegation(2 * g * (p - y));
}
NDOPS_MAP_KERNEL(squaredLossGradient, RealTypes, .inputs = 3, .cost = 2)

template <class V>
V huberLoss(V p, V y, V w, V delta) {
  const V distance = abs(p - y);
  const V slope = min(delta, distance);
  return w * (slope * (distance - 0.5 * slope));
}
NDOPS_MAP_KERNEL(huberLoss, RealTypes, .inputs = 3, .constants = 1)

template <class V>
std::array<V, 2> huberLossGradient(V p, V y, V g, V delta) {
  const V error = p - y;
  return andItsNegation(g * where(abs(error) <= delta, error, delta * signOfError(error)));
}
NDOPS_MAP_KERNEL(huberLossGradient, RealTypes, .inputs = 3, .constants = 1, .cost = 2)

template <class V>
V hingeLoss(V p, V y, V w) {
  return w * max(V(0), 1 - (2 * y - 1) * p);
}
NDOPS_MAP_KERNEL(hingeLoss, RealTypes, .inputs = 3)

template <class V>
std::array<V, 2> hingeLossGradient(V p, V y, V g) {
  const V side = 2 * y - 1;
  const auto isMet = side * p >= 1;
  return {where(isMet, 0, -side * g), where(isMet, 0, -2 * p * g)};
}
NDOPS_MAP_KERNEL(hingeLossGradient, RealTypes, .inputs = 3, .cost = 2)

template <class V>
V binaryLogLoss(V p, V y, V w, V epsilon) {
  return -w * (y * log(p + epsilon) + (1 - y) * log(1 - p + epsilon));
}
NDOPS_MAP_KERNEL(binaryLogLoss, RealTypes, .inputs = 3, .constants = 1, .cost = 8)

template <class V>
std::array<V, 2> binaryLogLossGradient(V p, V y, V g, V epsilon) {
  const V yes = p + epsilon;
  const V no = 1 - p + epsilon;
  return {g * ((1 - y) / no - y / yes), g * log(no / yes)};
}
NDOPS_MAP_KERNEL(binaryLogLossGradient, RealTypes, .inputs = 3, .constants = 1, .cost = 8)

template <class V>
V poissonLoss(V p, V y, V w, V full) {
  const V loss = exp(p) - y * p;
  if (!(full != 0).any()) return w * loss;

  const V stirling = (y + 0.5) * log(y) - y + kHalfLogTwoPi;
  return w * (loss + where(y == 0, 0, stirling));
}
NDOPS_MAP_KERNEL(poissonLoss, RealTypes, .inputs = 3, .constants = 1, .cost = 4)

template <class V>
std::array<V, 2> poissonLossGradient(V p, V y, V g, V full) {
  const V stirling = (full != 0).any() ? where(y == 0, 0, log(y) + 0.5 / y) : V(0);
  return {g * (exp(p) - y), g * (stirling - p)};
}
NDOPS_MAP_KERNEL(poissonLossGradient, RealTypes, .inputs = 3, .constants = 1, .cost = 4)

template <class V>
V fusedSmoothLabel(V y, V smoothing) {
  return fma(y, 1 - smoothing, 0.5 * smoothing);
}

template <class V>
V sigmoidEntropyLoss(V p, V y, V w, V smoothing) {
  return w * (max(V(0), p) - p * fusedSmoothLabel(y, smoothing) + softplus(-abs(p)));
}
NDOPS_MAP_KERNEL(sigmoidEntropyLoss, RealTypes, .inputs = 3, .constants = 1, .cost = 8)

template <class V>
std::array<V, 2> sigmoidEntropyLossGradient(V p, V y, V g, V smoothing) {
  return {g * (sigmoid(p) - fusedSmoothLabel(y, smoothing)), g * (smoothing - 1) * p};
}
NDOPS_MAP_KERNEL(sigmoidEntropyLossGradient, RealTypes, .inputs = 3, .constants = 1, .cost = 5)

template <class V>
V weightCount(V w) {
  return where(w == 0, 0, 1);
}
NDOPS_MAP_KERNEL(weightCount, RealTypes, .inputs = 1)

template <class V>
V weightedCrossEntropy(V target, V logit, V positiveWeight) {
  return (1 - target) * logit + fma(positiveWeight - 1, target, 1) * softplus(-logit);
}
NDOPS_MAP_KERNEL(weightedCrossEntropy, RealTypes, .inputs = 3, .cost = 8)

template <class V>
std::array<V, 3> weightedCrossEntropyGradient(V target, V logit, V positiveWeight, V g) {
  const V minusLogP = softplus(-logit);
  return {g * ((positiveWeight - 1) * minusLogP - logit),
          g * (1 - target - fma(positiveWeight - 1, target, 1) * sigmoid(-logit)),
          g * target * minusLogP};
}
NDOPS_MAP_KERNEL(weightedCrossEntropyGradient, RealTypes, .inputs = 4, .cost = 12)

template <class V>
V ctcTransition(V stay, V step, V jump, V jumpCost, V emission) {
  // A log-sum-exp. A term this far below the largest adds nothing, and underflow is slow.
  constexpr double kNegligible = -60;

  const V jumped = jump + jumpCost;
  const V top = max(max(stay, step), jumped);
  const V origin = where(top == -kInfinity<double>, 0, top);
  V total = 0;
  for (const V edge : {stay, step, jumped}) total = total + exp(max(V(kNegligible), edge - origin));
  return top + log(total) + emission;
}
NDOPS_MAP_KERNEL(ctcTransition, TypeList<double>, .inputs = 5, .cost = 16)

template <class V>
V smoothLabel(V x, V amount) {
  return x * (1 - amount) + 0.5 * amount;
}
NDOPS_MAP_KERNEL(smoothLabel, RealTypes, .inputs = 2)

template <class V>
V logPoisson(V count, V logRate) {
  return exp(logRate) - count * logRate;
}
NDOPS_MAP_KERNEL(logPoisson, RealTypes, .inputs = 2, .cost = 4)

template <class V>
V fullLogPoisson(V count, V logRate) {
  const V logCount = log(count);
  return logPoisson(count, logRate) + (count * logCount - count + 0.5 * logCount + kHalfLogTwoPi);
}
NDOPS_MAP_KERNEL(fullLogPoisson, RealTypes, .inputs = 2, .cost = 8)

NDOPS_END_TARGET_CODE
