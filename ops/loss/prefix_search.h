// A beam search for the likeliest label sequences of one CTC example.
#pragma once

#include "ndops/op.h"
#include "ops/loss/log_add_exp.h"

namespace sd::ops {

/// Every prefix that was ever in the beam is a node of one tree, so a prefix that drops out and
/// comes back is still merged with its extensions.
class PrefixSearch {
 public:
  PrefixSearch(LongType classes, LongType blank, LongType beamWidth);

  /// Takes in one frame of log-probabilities.
  void advance(const double* frame);

  // The prefixes in the beam, the best first.

  LongType size() const { return std::ssize(beam_); }
  double score(LongType rank) const { return beam_[rank].mass; }

  /// Writes the labels of a prefix, and returns how many there are.
  LongType spell(LongType rank, LongType* labels) const;

 private:
  static constexpr LongType kNone = -1;

  struct Node {
    LongType parent = kNone;
    LongType label = kNone;
    LongType length = 0;
    LongType firstChild = kNone;
    LongType nextSibling = kNone;

    /// Its place in the beam.
    LongType rank = kNone;
  };

  /// The prefix `node`, followed by `label` unless that is kNone.
  struct Prefix {
    LongType node;
    LongType label;
    double endingInBlank;
    double endingInLabel;
    double mass;
  };

  /// The mass of the paths to `prefix` after which `label` starts a new symbol.
  double massBefore(const Prefix& prefix, LongType label) const {
    return label == nodes_[prefix.node].label ? prefix.endingInBlank : prefix.mass;
  }

  static bool isHeavier(const Prefix& a, const Prefix& b) { return a.mass > b.mass; }

  void offerUnchanged(const Prefix& prefix, const double* frame);
  void offerExtensions(const Prefix& prefix, const double* frame);
  void offer(const Prefix& candidate);
  bool wouldKeep(double mass) const;
  void keepCandidates();
  LongType childOf(LongType parent, LongType label);

  LongType blank_;
  LongType beamWidth_;
  PoolVector<Node> nodes_;
  PoolVector<Prefix> beam_;

  /// A heap with the lightest on top.
  PoolVector<Prefix> candidates_;

  /// For each class, whether it extends the current prefix to another in the beam.
  PoolVector<char> isMerged_;
};

}  // namespace sd::ops
