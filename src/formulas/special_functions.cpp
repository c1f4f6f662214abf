#include "formulas/special_functions.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace sd::special {
namespace {

using std::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

/// The Bernoulli numbers B2, B4 and so on.
constexpr std::array kBernoulli = {1.0 / 6,       -1.0 / 30, 1.0 / 42,      -1.0 / 30,    5.0 / 66,
                                   -691.0 / 2730, 7.0 / 6,   -3617.0 / 510, 43867.0 / 798};

/// From here on, the asymptotic series in those numbers are exact to a double.
constexpr double kAsymptotic = 10;

/// Series and continued fractions need about the square root of their parameters in terms.
constexpr int kMaxTerms = 100'000;

/// Beyond this shape, the series are long, and an approximation is good to 1e-9.
constexpr double kNearlyNormal = 1e7;

/// Below this shape, one tail is so near 1 that the other cannot be had by subtraction.
constexpr double kSmallShape = 0.01;

/// The sum of B(2k) weight(2k) / x^2k over k = 1, 2, ...
template <class Weight>
double bernoulliSeries(double x, const Weight& weight) {
  const double inverseSquare = 1 / (x * x);
  double sum = 0;
#pragma GCC unroll 9
  for (int k = kBernoulli.size(); k > 0; --k) {
    sum = (sum + kBernoulli[k - 1] * weight(2.0 * k)) * inverseSquare;
  }
  return sum;
}

/// What Stirling's formula lacks of ln Γ(x), for x >= kAsymptotic.
double stirlingError(double x) {
  return x * bernoulliSeries(x, [](double n) { return 1 / (n * (n - 1)); });
}

/// ln Γ(x + step) - ln Γ(x), without the cancellation of a small step.
double logGammaRise(double x, double step) {
  double rise = 0;
  while (x < kAsymptotic) {
    rise -= std::log1p(step / x);
    x += 1;
  }

  const double growth = std::log1p(step / x);
  const double riseOfError = x * bernoulliSeries(x, [=](double n) {
                               return std::expm1((1 - n) * growth) / (n * (n - 1));
                             });
  return rise + ((x - 0.5) * growth - step) + step * std::log(x + step) + riseOfError;
}

/// a ln(a / x) + x - a, without the cancellation near x = a.
double deviance(double a, double x) {
  const double t = (x - a) / a;
  return a * (t - (std::abs(t) < 0.5 ? std::log1p(t) : std::log(x / a)));
}

/// x^a e^-x / Γ(a).
double gammaFactor(double a, double x) {
  if (a < kAsymptotic) return std::exp(a * std::log(x) - x - logGamma(a));
  return std::sqrt(a / (2 * pi)) * std::exp(-deviance(a, x) - stirlingError(a));
}

/// x^a y^b / B(a, b), where y = 1 - x.
double betaFactor(double a, double b, double x, double y) {
  const double sum = a + b;
  if (sum < kAsymptotic) {
    const double ratio = std::tgamma(1 + sum) / std::tgamma(1 + a) / std::tgamma(1 + b);
    return std::pow(x, a) * std::pow(y, b) * ratio * (a / sum * b);
  }
  return gammaFactor(a, sum * x) * (gammaFactor(b, sum * y) / gammaFactor(sum, sum));
}

/// 1 / (first + a1 / (b1 + a2 / (b2 + ...))) by Lentz's method, where term(k) gives {ak, bk}.
template <class Term>
double continuedFraction(double first, const Term& term) {
  const auto nonzero = [](double value) { return value == 0 ? 1e-300 : value; };

  double value = nonzero(first);
  double c = value;
  double d = 0;
  for (int k = 1; k < kMaxTerms; ++k) {
    const auto [a, b] = term(k);
    d = 1 / nonzero(b + a * d);
    c = nonzero(b + a / c);
    value *= c * d;
    if (!(std::abs(c * d - 1) > kEpsilon)) break;
  }
  return 1 / value;
}

/// The probabilities below and above a point. The smaller is relatively accurate.
struct Tails {
  double lower;
  double upper;
};

Tails normalTails(double z) {
  return {std::erfc(-z / std::numbers::sqrt2) / 2, std::erfc(z / std::numbers::sqrt2) / 2};
}

/// For a lower tail e^logFactor (1 + a Σ c(k) / (a + k)) over k = 1, 2, ..., where c(0) = 1 and
/// ratio(k) = c(k) / c(k - 1). Both tails are accurate, however small a is.
template <class Ratio>
Tails smallShapeTails(double a, double logFactor, const Ratio& ratio) {
  double coefficient = 1;
  double sum = 0;
  for (int k = 1; k < kMaxTerms && std::abs(coefficient) > std::abs(sum) * kEpsilon; ++k) {
    coefficient *= ratio(k);
    sum += coefficient / (a + k);
  }

  const double factor = std::exp(logFactor);
  return {factor + factor * a * sum, -std::expm1(logFactor) - factor * a * sum};
}

Tails gammaTails(double a, double x) {
  if (!(a >= 0 && x >= 0) || (a == x && (a == 0 || a == kInfinity))) return {kNan, kNan};
  if (x == 0) return {0, 1};
  if (a == 0) return {1, 0};
  if (x == kInfinity) return {1, 0};
  if (a == kInfinity) return {0, 1};

  // Wilson and Hilferty: the cube root is normal.
  if (a > kNearlyNormal)
    return normalTails(3 * std::sqrt(a) * (std::cbrt(x / a) - 1 + 1 / (9 * a)));

  if (x > a + 1) {
    const double upper = gammaFactor(a, x) * continuedFraction(x + 1 - a, [&](double k) {
                           return std::pair(k * (a - k), x + 2 * k + 1 - a);
                         });
    return {1 - upper, upper};
  }

  if (a < kSmallShape) {
    return smallShapeTails(a, a * std::log(x) - logGammaRise(1, a), [=](int k) { return -x / k; });
  }

  double term = 1 / a;
  double sum = term;
  for (int k = 1; term > sum * kEpsilon; ++k) {
    term *= x / (a + k);
    sum += term;
  }
  const double lower = gammaFactor(a, x) * sum;
  return {lower, 1 - lower};
}

/// Converges quickly where x is below the mean. y = 1 - x.
Tails betaTails(double a, double b, double x, double y) {
  if (a < kSmallShape) {
    const double logFactor = a * std::log(x) + logGammaRise(b, a) - logGammaRise(1, a);
    return smallShapeTails(a, logFactor, [=](int k) { return (k - b) * x / k; });
  }

  const double factor = betaFactor(a, b, x, y);
  if (factor == 0) return {0, 1};

  const double lower = factor / a * continuedFraction(1, [&](int k) {
                         const int m = k / 2;
                         const double numerator = k % 2 == 0 ? m * (b - m) : -(a + m) * (a + b + m);
                         return std::pair(numerator * x / ((a + (k - 1)) * (a + k)), 1.0);
                       });
  return {lower, 1 - lower};
}

/// q^s ζ(s, q), which neither overflows nor underflows, by the Euler-Maclaurin formula.
double scaledZeta(double s, double q) {
  double sum = 0;
  double term = 1;
  double start = q;
  while (start < kAsymptotic + s) {
    sum += term;
    start += 1;
    term = std::pow(q / start, s);
    if (term * (1 + start / (s - 1)) < sum * kEpsilon / 4) return sum;
    if (start == q) return kNan;
  }

  double tail = start / (s - 1) + 0.5;
  double factor = s / (2 * start);
  double order = 2;
  for (const double bernoulli : kBernoulli) {
    tail += bernoulli * factor;
    factor *= (s + order - 1) / start * ((s + order) / start) / ((order + 1) * (order + 2));
    order += 2;
  }
  return sum + term * tail;
}

}  // namespace

double logGamma(double x) {
  // std::lgamma writes the sign to a global variable.
  int sign = 0;
  return lgamma_r(x, &sign);
}

double digamma(double x) {
  if (x <= 0) {
    const double offset = x - std::rint(x);
    return offset == 0 ? kInfinity : digamma(1 - x) - pi / std::tan(pi * offset);
  }

  // The sum of 1 / (x + k) is kept as a fraction, which takes one division in all.
  double numerator = 0;
  double denominator = 1;
  while (x < kAsymptotic) {
    numerator = numerator * x + denominator;
    denominator *= x;
    x += 1;
  }
  return std::log(x) - 0.5 / x - bernoulliSeries(x, [](double n) { return 1 / n; }) -
         numerator / denominator;
}

double trigamma(double x) {
  if (x <= 0) {
    const double ratio = pi / std::sin(pi * (x - std::rint(x)));
    return ratio * ratio - trigamma(1 - x);
  }

  double sum = 0;
  while (x < kAsymptotic) {
    sum += 1 / (x * x);
    x += 1;
  }
  return sum + (1 + 0.5 / x + bernoulliSeries(x, [](double) { return 1.0; })) / x;
}

double polygamma(double n, double x) {
  if (n == 0) return digamma(x);
  if (n == 1) return trigamma(x);
  if (!(n > 0 && n < kInfinity && n == std::floor(n) && x > 0)) return kNan;
  if (x == kInfinity) return 0;

  // n! / x^(n + 1), whose parts may be out of range when the whole is not.
  double factor = std::tgamma(n + 1) * std::pow(x, -(n + 1));
  if (!std::isnormal(factor)) factor = std::exp(logGamma(n + 1) - (n + 1) * std::log(x));
  return (std::fmod(n, 2) == 0 ? -factor : factor) * scaledZeta(n + 1, x);
}

double hurwitzZeta(double s, double q) {
  if (!(s > 1 && q > 0)) return kNan;

  const double first = std::pow(q, -s);
  if (s == kInfinity || q == kInfinity) return first;
  return first == 0 ? std::pow(q, 1 - s) / (s - 1) : first * scaledZeta(s, q);
}

double lowerGamma(double a, double x) {
  return gammaTails(a, x).lower;
}

double upperGamma(double a, double x) {
  return gammaTails(a, x).upper;
}

double incompleteBeta(double a, double b, double x) {
  if (!(a > 0 && b > 0 && x >= 0 && x <= 1)) return kNan;
  if (x == 0 || x == 1 || (a == b && x == 0.5)) return x;
  if (a == kInfinity || b == kInfinity) return x < 1 / (1 + b / a) ? 0 : 1;

  if (x < (a + 1) / (a + b + 2)) return betaTails(a, b, x, 1 - x).lower;
  return betaTails(b, a, 1 - x, x).upper;
}

double gammaDensity(double a, double x) {
  if (!(a >= 0 && x >= 0) || (a == 0 && x == 0)) return kNan;
  if (a == 0 || a == kInfinity || x == kInfinity) return 0;
  return x == 0 ? std::pow(x, a - 1) : gammaFactor(a, x) / x;
}

double betaDensity(double a, double b, double x) {
  if (x == 0) return b * std::pow(0.0, a - 1);
  if (x == 1) return a * std::pow(0.0, b - 1);
  return betaFactor(a, b, x, 1 - x) / (x * (1 - x));
}

}  // namespace sd::special
