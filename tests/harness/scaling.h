// Checks ops near the ends of a float type's range, against their own results for moderate inputs.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string_view>
#include <vector>

#include "harness/arrays.h"
#include "harness/calls.h"
#include "harness/settings.h"

namespace sd::test {

/// `array` times 2^exponent.
inline NDArray shifted(const NDArray& array, int exponent, DataType type) {
  NDArray result('c', array.dims(), type);
  for (LongType k = 0; k < array.lengthOf(); ++k) {
    result.p(k, std::ldexp(array.e<double>(k), exponent));
  }
  return result;
}

/// If the `inputs` and `floats` with these numbers are multiplied by s, output k is multiplied by
/// s^degrees[k].
struct Scaling {
  std::vector<int> degrees;
  std::vector<int> inputs = {0};
  std::vector<int> floats = {};
};

/// For a call of float64 arrays with elements below 8 and few digits, which scale exactly.
inline void expectAtAnyScale(std::string_view op, const Call& call, const Scaling& scaling) {
  const Arrays expected = runAll(op, call);

  for (const DataType type : {FLOAT32, DOUBLE}) {
    const int top = type == FLOAT32 ? 125 : 1021;
    for (const int exponent : {top, top * 3 / 5, top / 3, -top / 3, -top * 3 / 5, -top - 12}) {
      Call scaled = call;
      for (NDArray& input : scaled.inputs) input = input.cast(type);
      for (const int k : scaling.inputs) scaled.inputs[k] = shifted(call.inputs[k], exponent, type);
      for (const int k : scaling.floats) scaled.floats[k] = std::ldexp(call.floats[k], exponent);

      forEachVectorTarget([&] {
        const Arrays outputs = runAll(op, scaled);
        for (std::size_t k = 0; k < scaling.degrees.size(); ++k) {
          // Where the right result overflows or loses digits, so may the op's.
          const int shift = exponent * scaling.degrees[k];
          const NDArray right = shifted(shifted(expected[k], shift, type), -shift, DOUBLE);
          const double tolerance = 64 * epsilonOf(type) * (shift < -top ? 0x1p12 : 1);
          EXPECT_TRUE(isClose(shifted(outputs[k], -shift, DOUBLE), right, tolerance))
              << op << ", output " << k << ", at 2^" << exponent;
        }
      });
    }
  }
}

}  // namespace sd::test
