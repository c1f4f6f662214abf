// libnd4j's numbered ops: a class, which is an enum here, and a number within it.
#pragma once

#include <variant>

#include "ndops/cxx_standard.h"

// clang-format off

namespace sd::transform {

enum SameOps : int {
  Abs = 0, Sign = 1, Ones = 2, Neg = 3, Round = 4, TimesOneMinus = 5, Cube = 6, OneMinus = 7,
  Reciprocal = 11, Square = 12, CompareAndSetTransform = 13, Identity = 15, Ceiling = 17,
  Floor = 18, ClipByValue = 19, Copy = 21,
};

enum FloatOps : int { Sqrt = 1, RSqrt = 3 };

enum AnyOps : int { Assign = 0 };

enum BoolOps : int {
  IsInf = 1, IsNan = 2, IsFinite = 3, IsInfOrNan = 4, MatchConditionBool = 5, IsPositive = 6,
  Not = 7, IsNegative = 8,
};

enum StrictOps : int {
  ScaledTanh = 2, Affine = 3, TanhDerivative = 4, HardTanhDerivative = 5, SigmoidDerivative = 6,
  SoftSignDerivative = 7, TanDerivative = 8, SELUDerivative = 9, HardSigmoidDerivative = 10,
  RationalTanhDerivative = 11, RectifiedTanhDerivative = 12, SwishDerivative = 13,
  ACoshDerivative = 14, ASinhDerivative = 15, SinhDerivative = 16, LogSigmoidDerivative = 17,
  SpecialDerivative = 18, Stabilize = 19, StabilizeFP16 = 20, CubeDerivative = 21, Cosine = 22,
  Exp = 23, Log = 24, SetRange = 25, Sigmoid = 26, Sin = 27, SoftPlus = 28, Tanh = 29, ACos = 30,
  ASin = 31, ATan = 32, HardTanh = 33, SoftSign = 34, HardSigmoid = 36, RationalTanh = 37,
  RectifiedTanh = 38, Sinh = 39, Cosh = 40, Tan = 41, SELU = 42, Swish = 43, Log1p = 44, Erf = 45,
  ACosh = 46, ASinh = 47, Rint = 48, LogSigmoid = 49, Erfc = 50, Expm1 = 51, ATanh = 52, GELU = 53,
  GELUDerivative = 54, PreciseGELU = 55, PreciseGELUDerivative = 56, Mish = 57, MishDerivative = 58,
};

}  // namespace sd::transform

namespace sd::scalar {

enum Ops : int {
  Add = 0, Subtract = 1, Multiply = 2, Divide = 3, ReverseDivide = 4, ReverseSubtract = 5,
  MaxPairwise = 6, ELU = 7, ELUDerivative = 8, MinPairwise = 13, CopyPws = 14, Mod = 15,
  ReverseMod = 16, Remainder = 17, FMod = 18, TruncateDiv = 19, FloorDiv = 20, FloorMod = 21,
  SquaredSubtract = 22, SafeDivide = 23, AMaxPairwise = 24, AMinPairwise = 25, Atan2 = 26,
  LogicalOr = 27, LogicalXor = 28, LogicalNot = 29, LogicalAnd = 30, Pow = 31, PowDerivative = 32,
  CompareAndSet = 33, SXELogitsSmoother = 34, LeakyRELU = 35, LeakyRELUDerivative = 36,
  ReplaceNans = 37, LogX = 38, RELU = 39, RELU6 = 40, Step = 41, LstmClip = 42, TruncateMod = 43,
  SquaredReverseSubtract = 44, ReversePow = 45, DivideNoNan = 46, IGamma = 47, IGammac = 48,
  RELUDerivative = 49,
};

enum BoolOps : int {
  EqualTo = 0, GreaterThan = 1, LessThan = 2, Epsilon = 3, GreaterThanOrEqual = 4,
  MatchCondition = 5, NotEqualTo = 6, And = 7, Or = 8, Xor = 9, Not = 10, LessThanOrEqual = 11,
};

enum IntOps : int {
  ShiftLeft = 0, ShiftRight = 1, CyclicShiftLeft = 2, CyclicShiftRight = 3, IntAnd = 4, IntOr = 5,
  IntXor = 6,
};

}  // namespace sd::scalar

namespace sd::pairwise {

enum Ops : int {
  Add = 0, CopyPws = 1, Divide = 2, Multiply = 3, Pow = 4, ReverseSubtract = 5, Subtract = 6,
  MaxPairwise = 7, MinPairwise = 8, Copy2 = 9, Axpy = 10, ReverseDivide = 11, CompareAndSet = 12,
  CompareAndReplace = 13, Remainder = 14, FMod = 15, Atan2 = 16, TruncateDiv = 17, FloorDiv = 18,
  FloorMod = 19, SquaredSubtract = 20, ReverseMod = 21, SafeDivide = 22, Mod = 23,
  RelativeError = 24, BinaryRelativeError = 25, BinaryMinimumAbsoluteRelativeError = 26,
  LogicalOr = 27, LogicalXor = 28, LogicalNot = 29, LogicalAnd = 30, PowDerivative = 31,
  LogPoissonLoss = 32, LogPoissonLossFull = 33, AMaxPairwise = 34, AMinPairwise = 35,
  TruncateMod = 36, ReplaceNans = 37, DivideNoNan = 38, IGamma = 39, IGammac = 40,
};

// The tests and the integer ops have the same numbers in all three classes.
using scalar::BoolOps;
using scalar::IntOps;
using enum scalar::BoolOps;
using enum scalar::IntOps;

}  // namespace sd::pairwise

namespace sd::broadcast {

enum Ops : int {
  Add = 0, Subtract = 1, Multiply = 2, Divide = 3, ReverseDivide = 4, ReverseSubtract = 5,
  CopyPws = 6, Pow = 7, MinPairwise = 13, MaxPairwise = 14, AMinPairwise = 15, AMaxPairwise = 16,
  SquaredSubtract = 17, FloorMod = 18, FloorDiv = 19, ReverseMod = 20, SafeDivide = 21, Mod = 22,
  TruncateDiv = 23, Atan2 = 26, LogicalOr = 27, LogicalXor = 28, LogicalNot = 29, LogicalAnd = 30,
  DivideNoNan = 31, IGamma = 32, IGammac = 33, PowDerivative = 34,
};

using scalar::BoolOps;
using scalar::IntOps;
using enum scalar::BoolOps;
using enum scalar::IntOps;

}  // namespace sd::broadcast

namespace sd::reduce {

enum SameOps : int { Sum = 0, Max = 1, Min = 2, Prod = 3, ASum = 4, AMax = 5, AMin = 6 };

enum FloatOps : int {
  Mean = 0, AMean = 1, Norm1 = 2, Norm2 = 3, NormMax = 4, NormFrobenius = 5, NormP = 6,
  SquaredNorm = 7, Entropy = 8, LogEntropy = 9, ShannonEntropy = 10,
};

enum BoolOps : int {
  Any = 0, All = 1, IsFinite = 2, IsInfOrNan = 3, IsNan = 4, IsInf = 5, IsPositive = 6,
  IsNegative = 7,
};

enum LongOps : int { CountNonZero = 0, CountZero = 1, MatchCondition = 2 };

}  // namespace sd::reduce

namespace sd::reduce3 {

enum Ops : int {
  ManhattanDistance = 0, EuclideanDistance = 1, CosineSimilarity = 2, Dot = 3, EqualsWithEps = 4,
  CosineDistance = 5, JaccardDistance = 6, SimpleHammingDistance = 7,
};

}  // namespace sd::reduce3

namespace sd::indexreduce {

enum Ops : int {
  IndexMax = 0, IndexMin = 1, IndexAbsoluteMax = 2, IndexAbsoluteMin = 3, FirstIndex = 4,
  LastIndex = 5,
};

}  // namespace sd::indexreduce

namespace sd::variance {

enum Ops : int { SummaryStatsVariance = 0, SummaryStatsStandardDeviation = 1 };

}  // namespace sd::variance

namespace sd::random {

enum Ops : int {
  UniformDistribution = 0, DropOut = 1, DropOutInverted = 2, ProbablisticMerge = 3, Linspace = 4,
  Choice = 5, GaussianDistribution = 6, BernoulliDistribution = 7, BinomialDistribution = 8,
  BinomialDistributionEx = 9, LogNormalDistribution = 10, TruncatedNormalDistribution = 11,
  AlphaDropOut = 12, ExponentialDistribution = 13, ExponentialDistributionInv = 14,
  PoissonDistribution = 15, GammaDistribution = 16,
};

}  // namespace sd::random

// clang-format on

namespace sd {

// An op of any of the classes that are called in the same way.
using TransformOp = std::variant<transform::SameOps, transform::StrictOps, transform::FloatOps,
                                 transform::BoolOps, transform::AnyOps>;
using ScalarOp = std::variant<scalar::Ops, scalar::BoolOps, scalar::IntOps>;
using PairwiseOp = std::variant<pairwise::Ops, scalar::BoolOps, scalar::IntOps>;
using BroadcastOp = std::variant<broadcast::Ops, scalar::BoolOps, scalar::IntOps>;
using ReduceOp = std::variant<reduce::SameOps, reduce::FloatOps, reduce::BoolOps, reduce::LongOps>;

}  // namespace sd
