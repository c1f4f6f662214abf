// Scaled dot-product attention, a tile of queries at a time, so that only a tile's scores are ever
// stored. Heads that share their keys are worked on together, and the keys are never repeated.
#pragma once

#include "ndops/ndarray.h"

namespace sd::blas {

/// The arrays are taken to fit each other. Inputs may have any strides and dtypes. Results have the
/// compute type of the queries, and a dense last axis.
struct Attention {
  /// How far scores have come.
  enum class Stage { Products, Capped, Masked, Weights };

  struct Gradients {
    const NDArray& queries;
    const NDArray& keys;
    const NDArray& values;

    /// Of the masked scores, [B, H, Tq, Tk], or null. With 1 for Tq it gets the sum over queries.
    const NDArray* scores;
  };

  static constexpr LongType kUnlimited = LongType{1} << 61;

  /// A query that sees no key gets zeros.
  void apply(const NDArray& y) const;

  void writeScores(Stage stage, const NDArray& scores) const;
  void differentiate(const NDArray& g, const Gradients& gradients) const;

  /// [B, H, Tq, D], [B, Hk, Tk, D] and [B, Hk, Tk, Dv], where Hk divides H, and D is not 0.
  NDArray queries;
  NDArray keys;
  NDArray values;

  // Each of these may be null.

  /// Bools that keep a key, or floats to add. It broadcasts to [B, H, Tq, Tk], except that it may
  /// end before the keys do, which drops the rest.
  const NDArray* mask = nullptr;

  /// The position of the first query among the keys, and how many keys count. Each broadcasts to
  /// [B].
  const NDArray* queryStarts = nullptr;
  const NDArray* keyLengths = nullptr;

  /// [H]: a score that takes part in the softmax and has no value.
  const NDArray* sinks = nullptr;

  double scale = 1;

  /// Unless it is 0, a score s becomes softcap tanh(s / softcap) before it is masked.
  double softcap = 0;

  /// How many keys a query sees before and after its own position, up to kUnlimited.
  LongType keysBefore = kUnlimited;
  LongType keysAfter = kUnlimited;
};

}  // namespace sd::blas
