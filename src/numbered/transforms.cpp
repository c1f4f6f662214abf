// The numbered ops of one operand.
#include "formulas/activations.h"
#include "formulas/arithmetic.h"
#include "formulas/clipping.h"
#include "formulas/comparisons.h"
#include "formulas/erf.h"
#include "formulas/exp_log.h"
#include "formulas/rounding.h"
#include "formulas/sigmoid_activations.h"
#include "formulas/trigonometry.h"
#include "kernels/elementwise/binary.h"
#include "kernels/elementwise/predicates.h"
#include "kernels/elementwise/unary.h"
#include "ndops/numbered_ops.h"
#include "numbered/operand.h"

namespace sd::numbered {
namespace {

using kernels::Constants;
using kernels::Literal;
using kernels::MapKernel;

struct Transform {
  void operator()(transform::SameOps op) const;
  void operator()(transform::StrictOps op) const;
  void operator()(transform::FloatOps op) const;
  void operator()(transform::BoolOps op) const;
  void operator()(transform::AnyOps op) const;

  void map(const MapKernel& kernel, Constants constants = {}) const {
    kernels::map(kernel, {x}, {z}, constants);
  }

  /// A derivative is a gradient whose incoming gradient is 1.
  void derivative(const MapKernel& gradient, Constants constants = {}) const {
    kernels::map(gradient, {x, Literal(1)}, {z}, constants);
  }

  const NDArray& x;
  const NDArray& z;
  Extras p;
};

void Transform::operator()(transform::SameOps op) const {
  using enum transform::SameOps;
  switch (op) {
    case Abs: return map(formula::abs);
    case Sign: return map(formula::sign);
    case Ones: return z.assign(1);
    case Neg: return map(formula::negate);
    case Round: return kernels::mapRounding(formula::roundAway, x, z);
    case TimesOneMinus: return map(formula::timesOneMinus);
    case Cube: return map(formula::cube);
    case OneMinus: return kernels::oneMinus(x, z);
    case Reciprocal: return kernels::divide(NDArray::scalar(1, x.dataType()), x, z);
    case Square: return map(formula::square);
    case CompareAndSetTransform:
      return kernels::replaceWhere(x, {p.array(0), p[2], p[3]}, p.array(1), x, z);
    case Identity:
    case Copy: return kernels::copy(x, z);
    case Ceiling: return kernels::mapRounding(formula::ceil, x, z);
    case Floor: return kernels::mapRounding(formula::floor, x, z);
    case ClipByValue: return kernels::map(formula::clip, {x, p.array(0), p.array(1)}, {z});
  }
  fail("there is no same-type transform {}", static_cast<int>(op));
}

void Transform::operator()(transform::StrictOps op) const {
  require(isFloat(x.dataType()), "a strict transform needs floats, got {}", x.dataType());

  using enum transform::StrictOps;
  switch (op) {
    case ScaledTanh: return map(formula::scaledTanh, {p[0], p[1]});
    case Affine: return map(formula::affine, {p[0], p[1]});
    case TanhDerivative: return derivative(formula::tanhGradient);
    case HardTanhDerivative: return derivative(formula::hardTanhGradient);
    case SigmoidDerivative: return derivative(formula::sigmoidGradient);
    case SoftSignDerivative: return derivative(formula::softsignGradient);
    case TanDerivative: return derivative(formula::tanGradient);
    case SELUDerivative: return derivative(formula::seluGradient);
    case HardSigmoidDerivative: return derivative(formula::hardSigmoidGradient);
    case RationalTanhDerivative: return derivative(formula::rationalTanhGradient);
    case RectifiedTanhDerivative: return derivative(formula::rectifiedTanhGradient);
    case SwishDerivative: return derivative(formula::swishGradient, {1.0});
    case ACoshDerivative: return derivative(formula::acoshGradient);
    case ASinhDerivative: return derivative(formula::asinhGradient);
    case SinhDerivative: return map(formula::cosh);
    case LogSigmoidDerivative: return derivative(formula::logSigmoidGradient);
    case SpecialDerivative: return map(formula::timesOneMinus);
    case Stabilize: return map(formula::stabilise, {p[0]});
    case StabilizeFP16: return map(formula::stabiliseHalf);
    case CubeDerivative: return derivative(formula::cubeGradient);
    case Cosine: return map(formula::cos);
    case Exp: return map(formula::exp);
    case Log: return map(formula::log);
    case SetRange: return map(formula::setRange, {p[0], p[1]});
    case Sigmoid: return map(formula::sigmoid);
    case Sin: return map(formula::sin);
    case SoftPlus: return map(formula::softplus);
    case Tanh: return map(formula::tanh);
    case ACos: return map(formula::acos);
    case ASin: return map(formula::asin);
    case ATan: return map(formula::atan);
    case HardTanh: return map(formula::hardTanh);
    case SoftSign: return map(formula::softsign);
    case HardSigmoid: return map(formula::hardSigmoid);
    case RationalTanh: return map(formula::rationalTanh);
    case RectifiedTanh: return map(formula::rectifiedTanh);
    case Sinh: return map(formula::sinh);
    case Cosh: return map(formula::cosh);
    case Tan: return map(formula::tan);
    case SELU: return map(formula::selu);
    case Swish: return map(formula::swish, {1.0});
    case Log1p: return map(formula::log1p);
    case Erf: return map(formula::erf);
    case ACosh: return map(formula::acosh);
    case ASinh: return map(formula::asinh);
    case Rint: return map(formula::rint);
    case LogSigmoid: return map(formula::logSigmoid);
    case Erfc: return map(formula::erfc);
    case Expm1: return map(formula::expm1);
    case ATanh: return map(formula::atanh);
    case GELU: return map(formula::swish, {formula::kSigmoidGeluBeta});
    case GELUDerivative: return derivative(formula::swishGradient, {formula::kSigmoidGeluBeta});
    case PreciseGELU: return map(formula::tanhGelu);
    case PreciseGELUDerivative: return derivative(formula::tanhGeluGradient);
    case Mish: return map(formula::mish);
    case MishDerivative: return derivative(formula::mishGradient);
  }
  fail("there is no strict transform {}", static_cast<int>(op));
}

void Transform::operator()(transform::FloatOps op) const {
  require(isFloat(z.dataType()), "a float transform gives floats, but z is {}", z.dataType());

  const DataType type = z.dataType() == DOUBLE ? DOUBLE : kernels::realTypeFor(x);
  switch (op) {
    case transform::Sqrt: return kernels::map(formula::sqrt, {x}, {z}, {}, type);
    case transform::RSqrt: return kernels::map(formula::rsqrt, {x}, {z}, {}, type);
  }
  fail("there is no float transform {}", static_cast<int>(op));
}

void Transform::operator()(transform::BoolOps op) const {
  using enum transform::BoolOps;
  switch (op) {
    case IsInf: return kernels::mapClassification(formula::isInfinite, x, z);
    case IsNan: return kernels::mapClassification(formula::isNan, x, z);
    case IsFinite: return kernels::mapClassification(formula::isFinite, x, z);
    case IsInfOrNan: return kernels::mapClassification(formula::isNotFinite, x, z);
    case MatchConditionBool: return kernels::testCriterion(x, {p.array(0), p[1], p[2]}, z);
    case IsPositive: return kernels::map(formula::less, {Literal(0), x}, {z}, {}, x.dataType());
    case Not: return kernels::map(formula::equal, {x, Literal(0)}, {z});
    case IsNegative: return kernels::map(formula::less, {x, Literal(0)}, {z});
  }
  fail("there is no bool transform {}", static_cast<int>(op));
}

void Transform::operator()(transform::AnyOps op) const {
  require(op == transform::Assign, "there is no any-type transform {}", static_cast<int>(op));
  kernels::copy(x, z);
}

}  // namespace

void applyTransform(TransformOp op, const NDArray& x, const NDArray& z, Extras extras) {
  if (x.isEmpty()) return;

  std::visit(Transform{Operand(x).pairedWith(z).apartFrom(z), z, extras}, op);
}

}  // namespace sd::numbered
