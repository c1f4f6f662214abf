// The stated errors of the transcendental formulas, against libm in long double.
#include <cmath>
#include <numbers>
#include <random>

#include "formulas/activations.h"
#include "formulas/division.h"
#include "formulas/erf.h"
#include "formulas/exp_log.h"
#include "formulas/power.h"
#include "formulas/rounding.h"
#include "formulas/trigonometry.h"
#include "harness/op_test.h"
#include "harness/settings.h"
#include "kernels/elementwise/map.h"

namespace sd::test {
namespace {

using Exact = long double;

constexpr int kDrawsPerRange = 4000;

template <class T>
std::vector<T> specialValues() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values;
  for (const T value : {T{0}, Limits::denorm_min(), Limits::min(), Limits::epsilon(), T{0.5}, T{1},
                        std::nextafter(T{1}, T{0}), std::nextafter(T{0.5}, T{0}), T{1.5}, T{2},
                        T{2.5}, T{3}, Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    values.insert(values.end(), {value, -value});
  }
  return values;
}

/// Draws from ranges that end past the points where some function changes its method or overflows,
/// and then from all binades.
template <class T>
std::vector<T> drawnValues(unsigned seed) {
  std::mt19937_64 engine(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);

  std::vector<T> values;
  for (const double reach : {1.0, 2.5, 11.0, 30.0, 110.0, 760.0, 1e5, 2e9}) {
    for (int k = 0; k < kDrawsPerRange; ++k) values.push_back(reach * uniform(engine));
  }
  for (int k = 0; k < kDrawsPerRange; ++k) {
    const int exponent = static_cast<int>(uniform(engine) * std::numeric_limits<T>::max_exponent);
    values.push_back(std::ldexp(uniform(engine), exponent));
    values.push_back(1 + std::ldexp(uniform(engine), -k % std::numeric_limits<T>::digits));
    values.push_back(k * std::numbers::pi / 2);
  }
  return values;
}

/// A NaN, an infinity and the sign of a zero must be matched exactly.
template <class T>
double ulpsBetween(T actual, Exact exact) {
  const auto rounded = static_cast<T>(exact);
  if (!std::isfinite(rounded) || !std::isfinite(actual) || exact == 0) {
    const bool isSame = actual == rounded && std::signbit(actual) == std::signbit(rounded);
    return isSame || (std::isnan(actual) && std::isnan(rounded)) ? 0 : kInf;
  }

  using Limits = std::numeric_limits<T>;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(actual - exact), Limits::digits - 1 - exponent));
}

template <class T>
NDArray arrayOver(std::vector<T>& values) {
  return {values.data(), Shape::vector(dataTypeOf<T>(), std::ssize(values))};
}

struct Claim {
  const char* name;
  const kernels::MapKernel& kernel;
  double ulps;
  Exact (*unary)(Exact) = nullptr;
  Exact (*binary)(Exact, Exact) = nullptr;
};

template <class T>
void expectClaim(const Claim& claim, std::vector<T> x, std::vector<T> y) {
  std::vector<Exact> exact(x.size());
  for (std::size_t k = 0; k < x.size(); ++k) {
    exact[k] = claim.unary != nullptr ? claim.unary(x[k]) : claim.binary(x[k], y[k]);
  }

  forEachVectorTarget([&] {
    std::vector<T> z(x.size());
    if (claim.unary != nullptr) {
      kernels::map(claim.kernel, {arrayOver(x)}, {arrayOver(z)});
    } else {
      kernels::map(claim.kernel, {arrayOver(x), arrayOver(y)}, {arrayOver(z)});
    }

    double worst = 0;
    std::size_t at = 0;
    for (std::size_t k = 0; k < x.size(); ++k) {
      if (const double ulps = ulpsBetween(z[k], exact[k]); ulps > worst) {
        worst = ulps;
        at = k;
      }
    }
    EXPECT_LE(worst, claim.ulps) << claim.name << " in " << nameOf(dataTypeOf<T>()) << " of "
                                 << x[at] << " and " << y[at] << " is " << z[at];
  });
}

template <class T>
void expectClaimEverywhere(const Claim& claim) {
  std::vector<T> x = drawnValues<T>(1);
  std::vector<T> y = drawnValues<T>(2);
  for (const T first : specialValues<T>()) {
    for (const T second : specialValues<T>()) {
      x.push_back(first);
      y.push_back(second);
    }
  }
  expectClaim(claim, x, y);
}

void expectClaims(std::initializer_list<Claim> claims) {
  for (const Claim& claim : claims) {
    expectClaimEverywhere<float>(claim);
    expectClaimEverywhere<double>(claim);
  }
}

TEST(Accuracy, OfExponentialsAndLogarithms) {
  expectClaims(
      {{"exp", formula::exp, 1.5, expl},
       {"expm1", formula::expm1, 2.5, expm1l},
       {"tanh", formula::tanh, 3, tanhl},
       {"log", formula::log, 1.5, logl},
       {"log1p", formula::log1p, 2, log1pl},
       {"softplus", formula::softplus, 3, [](Exact x) { return x > 99 ? x : log1pl(expl(x)); }}});
}

TEST(Accuracy, OfCircularFunctions) {
  expectClaims({{"sin", formula::sin, 2, sinl},
                {"cos", formula::cos, 2, cosl},
                {"tan", formula::tan, 4, tanl},
                {"asin", formula::asin, 2.5, asinl},
                {"acos", formula::acos, 1.5, acosl},
                {"atan", formula::atan, 2.5, atanl},
                {"atan2", formula::atan2, 3, nullptr, atan2l}});
}

TEST(Accuracy, OfHyperbolicFunctions) {
  expectClaims({{"sinh", formula::sinh, 2.5, sinhl},
                {"cosh", formula::cosh, 2, coshl},
                {"asinh", formula::asinh, 2.5, asinhl},
                {"acosh", formula::acosh, 3, acoshl},
                {"atanh", formula::atanh, 2.5, atanhl}});
}

TEST(Accuracy, OfTheErrorFunction) {
  expectClaims({{"erf", formula::erf, 2, erfl}, {"erfc", formula::erfc, 4, erfcl}});
}

TEST(Accuracy, OfRoundingsAndRemaindersIsExact) {
  expectClaims({{"floor", formula::floor, 0, floorl},
                {"ceil", formula::ceil, 0, ceill},
                {"trunc", formula::trunc, 0, truncl},
                {"rint", formula::rint, 0, rintl},
                {"round", formula::roundAway, 0, roundl},
                {"fmod", formula::truncatedRemainder, 0, nullptr, fmodl}});
}

/// The hardest powers have a base near 1 and a result near the ends of the range.
template <class T>
void expectHardPowers(const Claim& claim) {
  std::mt19937_64 engine(3);  // NOLINT(cert-msc51-cpp): the same draws on every run
  std::uniform_real_distribution<double> uniform(-1, 1);

  std::vector<T> x;
  std::vector<T> y;
  for (int k = 0; k < 4 * kDrawsPerRange; ++k) {
    x.push_back(std::exp2(uniform(engine)));
    y.push_back(uniform(engine) * std::numeric_limits<T>::max_exponent / std::log2(x.back()));
  }
  expectClaim(claim, x, y);
}

TEST(Accuracy, OfPowers) {
  const Claim claim = {"pow", formula::power, 1, nullptr, powl};
  expectClaims({claim});
  expectHardPowers<float>(claim);
  expectHardPowers<double>(claim);
}

template <class T>
void expectExactPowers() {
  std::vector<T> x;
  std::vector<T> y;
  for (int base = -3000; base <= 3000; ++base) {
    for (int exponent = 0; exponent < 60; ++exponent) {
      if (std::abs(powl(base, exponent)) * std::numeric_limits<T>::epsilon() > 2) break;
      x.push_back(base);
      y.push_back(exponent);
    }
  }
  expectClaim({"pow", formula::power, 0, nullptr, powl}, x, y);
}

TEST(Accuracy, OfPowersThatTheTypeHoldsIsExact) {
  expectExactPowers<float>();
  expectExactPowers<double>();
}

}  // namespace
}  // namespace sd::test
