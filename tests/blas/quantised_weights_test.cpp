#include "blas/integer/quantised_weights.h"

#include <cmath>
#include <random>

#include "blas/integer_paths.h"
#include "ndops/views.h"

namespace sd::test {
namespace {

using FloatList = std::vector<float>;

FloatList normalFloats(LongType count, unsigned seed) {
  std::mt19937 random(seed);
  FloatList values(count);
  for (float& value : values) value = std::normal_distribution<float>()(random);
  return values;
}

/// As [inputs, outputs].
FloatList unpackedWeights(const blas::Weights& w) {
  FloatList values(w.inputs() * w.outputs());
  w.unpack({0, w.inputs(), 0, w.outputs()},
           blas::planeOf<float>({values.data(), w.inputs(), w.outputs(), w.outputs()}));
  return values;
}

FloatList productBy(const blas::Weights& w, std::span<const float> x, const float* bias = nullptr) {
  const LongType rows = std::ssize(x) / w.inputs();
  FloatList y(rows * w.outputs());
  w.multiply({x.data(), rows, w.inputs(), w.inputs()}, bias,
             {y.data(), rows, w.outputs(), w.outputs()}, blas::kNoEpilogue);
  return y;
}

FloatList layerByLoops(const FloatList& x, const FloatList& w, const FloatList& bias) {
  const std::size_t inputs = w.size() / bias.size();
  FloatList y;
  for (std::size_t top = 0; top < x.size(); top += inputs) {
    for (std::size_t j = 0; j < bias.size(); ++j) {
      double sum = bias[j];
      for (std::size_t k = 0; k < inputs; ++k) sum += double{x[top + k]} * w[k * bias.size() + j];
      y.push_back(static_cast<float>(sum));
    }
  }
  return y;
}

double shareOfError(const FloatList& found, const FloatList& wanted) {
  double errors = 0;
  double squares = 0;
  for (std::size_t k = 0; k < wanted.size(); ++k) {
    errors += std::pow(found[k] - wanted[k], 2);
    squares += std::pow(wanted[k], 2);
  }
  return std::sqrt(errors / squares);
}

/// With every height of tile, each of which must give a row the same bits.
void checkProductsBy(const blas::Weights& w, const FloatList& x, double tolerance) {
  const FloatList bias = normalFloats(w.outputs(), 1);
  const FloatList y = productBy(w, x, bias.data());
  EXPECT_LT(shareOfError(y, layerByLoops(x, unpackedWeights(w), bias)), tolerance);

  for (LongType rows = 1; rows <= 6; ++rows) {
    const FloatList some = productBy(w, std::span(x).last(rows * w.inputs()), bias.data());
    EXPECT_TRUE(std::equal(some.rbegin(), some.rend(), y.rbegin())) << rows << " rows";
  }
}

blas::QuantisedWeights quantisedFrom(FloatList& w, LongType inputs, int bits,
                                     bool areOutputsFirst) {
  const NDArray matrix(w.data(), Shape(FLOAT32, {inputs, std::ssize(w) / inputs}));
  const NDArray source = areOutputsFirst ? views::transpose(matrix) : matrix.view();
  const auto slab = [&](LongType top, LongType rows) { return views::slice(source, 0, top, rows); };
  return {{source.shape(), areOutputsFirst, slab}, bits};
}

struct LevelCase {
  int bits;
  LongType blockSize;
  bool hasZeroPoints;
  bool allowsBytes;
};

void checkGivenLevels(const LevelCase& form) {
  constexpr LongType kInputs = 300;
  constexpr LongType kOutputs = 70;
  const LongType blocks = divideRoundingUp(kInputs, form.blockSize);
  std::mt19937 random(form.blockSize);

  std::vector<std::uint8_t> levels(kInputs * kOutputs);
  for (auto& level : levels) level = random() % (1 << form.bits);
  FloatList scales = normalFloats(kOutputs * blocks, 2);
  FloatList zeroPoints(scales.size(), std::ldexp(1.0F, form.bits - 1));
  for (std::size_t k = 0; k < scales.size(); ++k) {
    if (form.hasZeroPoints) zeroPoints[k] = static_cast<float>(random() % (1 << form.bits));
    if (form.blockSize == 32) scales[k] = bfloat16(scales[k]);
  }

  const NDArray source(levels.data(), Shape(UINT8, {kInputs, kOutputs}));
  const auto slab = [&](LongType top, LongType rows) { return views::slice(source, 0, top, rows); };
  const Shape factors(FLOAT32, {kOutputs, blocks});
  const blas::QuantisedWeights w({{source.shape(), false, slab},
                                  kInputs,
                                  form.bits,
                                  form.blockSize,
                                  NDArray(scales.data(), factors),
                                  NDArray(zeroPoints.data(), factors),
                                  form.allowsBytes},
                                 blas::Lifetime::OneCall);

  FloatList expected;
  for (LongType k = 0; k < kInputs * kOutputs; ++k) {
    const LongType block = k % kOutputs * blocks + k / kOutputs / form.blockSize;
    expected.push_back((static_cast<float>(levels[k]) - zeroPoints[block]) * scales[block]);
  }
  EXPECT_EQ(unpackedWeights(w), expected);
  checkProductsBy(w, normalFloats(13 * kInputs, 3), form.allowsBytes ? 0.01 : 1e-6);
}

TEST(QuantisedWeights, KeepTheLevelsThatTheyAreGiven) {
  const LevelCase cases[] = {{4, 32, false, true}, {4, 64, true, true},  {8, 128, false, true},
                             {8, 32, true, true},  {4, 16, true, false}, {8, 300, false, false},
                             {8, 12, true, false}, {4, 32, false, false}};
  forEachIntegerPath([&] {
    for (const LevelCase& form : cases) {
      SCOPED_TRACE(&form - cases);
      checkGivenLevels(form);
    }
  });
}

TEST(QuantisedWeights, StayCloseToTheFloatsThatTheyAreMadeFrom) {
  constexpr LongType kInputs = 100;
  FloatList floats = normalFloats(kInputs * 150, 4);
  forEachIntegerPath([&] {
    for (const int bits : {4, 8}) {
      for (const bool areOutputsFirst : {false, true}) {
        const blas::QuantisedWeights w = quantisedFrom(floats, kInputs, bits, areOutputsFirst);
        EXPECT_LT(shareOfError(unpackedWeights(w), floats), bits == 8 ? 0.008 : 0.078);
        checkProductsBy(w, normalFloats(13 * kInputs, 5), 0.01);
      }
    }
  });
}

// Rows that point the way of a column, or the other way, give the largest sums there can be.
TEST(QuantisedWeights, NoSumOverflows) {
  constexpr LongType kInputs = 64;
  FloatList x;
  for (const int period : {1, 2, 3, 8, 9, 16, 17, 32}) {
    for (const float sign : {1.0F, -1.0F}) {
      for (int k = 0; k < kInputs; ++k) x.push_back(k % period == 0 ? sign : 0);
    }
  }

  const LongType outputs = std::ssize(x) / kInputs;
  FloatList floats(x.size());
  for (std::size_t k = 0; k < x.size(); ++k) floats[k % kInputs * outputs + k / kInputs] = x[k];
  forEachIntegerPath([&] {
    for (const int bits : {4, 8})
      checkProductsBy(quantisedFrom(floats, kInputs, bits, false), x, 0.02);
  });
}

TEST(QuantisedWeights, AHugeInputWithEvenWeightsSpoilsNothing) {
  constexpr LongType kInputs = 32;
  constexpr LongType kOutputs = 64;
  FloatList floats = normalFloats(kInputs * kOutputs, 6);
  for (LongType j = 0; j < kOutputs; ++j) floats[j] = 2 + floats[j] / 200;
  FloatList x = normalFloats(kInputs, 7);
  x[0] = 200;

  const FloatList bias(kOutputs, -400);
  EXPECT_LT(shareOfError(productBy(quantisedFrom(floats, kInputs, 8, false), x, bias.data()),
                         layerByLoops(x, floats, bias)),
            0.05);
}

TEST(QuantisedWeights, OnlyTheRowsThatAreNotFiniteGiveNoNumbers) {
  FloatList floats = normalFloats(64, 8);
  FloatList x(3 * 32);
  x[5] = NAN;
  x[32] = INFINITY;
  forEachIntegerPath([&] {
    for (const int bits : {4, 8}) {
      const FloatList y = productBy(quantisedFrom(floats, 32, bits, false), x);
      EXPECT_TRUE(std::isnan(y[0]));
      EXPECT_FALSE(std::isfinite(y[2]));
      EXPECT_EQ(y[4], 0);
    }
  });
}

}  // namespace
}  // namespace sd::test
