// Sample calls and checks that the family's tests share.
#pragma once

#include "harness/op_test.h"

namespace sd::test {

inline void anyValues(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n})}});
}

inline void positiveValues(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}, 0.25, 4)}});
}

inline void broadcastPairs(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}), s.data({3, s.n})}});
  s.add({.inputs = {s.data({2, 1, s.n}), s.data({3, 1})}});
  s.add({.inputs = {s.data({s.n}), s.data({})}});
  s.add({.inputs = {s.data({3, s.n}), s.data({s.n})}});
  s.add({.inputs = {s.data({2, 3, s.n}), s.data({2, 3, 1})}});
}

inline void positivePairs(Sampler& s) {
  s.add({.inputs = {s.data({3, s.n}, 1, 3), s.data({3, s.n}, 1, 3)}});
  s.add({.inputs = {s.data({2, 1, s.n}, 1, 3), s.data({3, 1}, 1, 3)}});
  s.add({.inputs = {s.data({}, 1, 3), s.data({s.n}, 1, 3)}});
}

/// The op gives exactly `expected`.
inline testing::AssertionResult gives(std::string_view op, Arrays inputs, const NDArray& expected) {
  return isEqual(run(op, {.inputs = std::move(inputs)}), expected);
}

/// The same up to rounding.
inline testing::AssertionResult givesAbout(std::string_view op, Arrays inputs,
                                           const NDArray& expected) {
  return isClose(run(op, {.inputs = std::move(inputs)}), expected);
}

}  // namespace sd::test
