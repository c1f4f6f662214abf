// The gamma function's relatives, one number at a time. NaN gives NaN.
#pragma once

namespace sd::special {

/// ln |Γ(x)|.
double logGamma(double x);

/// Both are +infinity at the poles.
double digamma(double x);
double trigamma(double x);

/// The n-th derivative of digamma, for x > 0. NaN unless n is a natural number.
double polygamma(double n, double x);

/// The sum of (q + k)^-s over k = 0, 1, ..., for s > 1 and q > 0.
double hurwitzZeta(double s, double q);

/// The regularised incomplete gamma functions P(a, x) and 1 - P(a, x). NaN for a negative a or x,
/// and where both are 0 or both infinite.
double lowerGamma(double a, double x);
double upperGamma(double a, double x);

/// The regularised incomplete beta function, for positive a and b, and x in [0, 1].
double incompleteBeta(double a, double b, double x);

/// The derivatives in x of lowerGamma and incompleteBeta.
double gammaDensity(double a, double x);
double betaDensity(double a, double b, double x);

}  // namespace sd::special
