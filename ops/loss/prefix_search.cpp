#include "ops/loss/prefix_search.h"

#include <algorithm>

namespace sd::ops {

PrefixSearch::PrefixSearch(LongType classes, LongType blank, LongType beamWidth)
    : blank_(blank),
      beamWidth_(beamWidth),
      nodes_(1, Node{.rank = 0}),
      beam_(1, Prefix{0, kNone, 0, kLogZero, 0}),
      isMerged_(classes) {
  // Short searches would otherwise spend much of their time growing these.
  constexpr LongType kUsualSize = 32;
  nodes_.reserve(kUsualSize);
  beam_.reserve(kUsualSize);
  candidates_.reserve(kUsualSize);
}

void PrefixSearch::advance(const double* frame) {
  candidates_.clear();
  for (const Prefix& prefix : beam_) offerUnchanged(prefix, frame);

  // The beam is sorted, so once a prefix is too light to be extended, all the rest are.
  const double likeliest = *std::max_element(frame, frame + isMerged_.size());
  for (const Prefix& prefix : beam_) {
    if (!wouldKeep(prefix.mass + likeliest)) break;
    offerExtensions(prefix, frame);
  }
  keepCandidates();
}

void PrefixSearch::offerUnchanged(const Prefix& prefix, const double* frame) {
  const Node& node = nodes_[prefix.node];
  double endingInLabel = kLogZero;
  if (node.parent != kNone) {
    const LongType parent = nodes_[node.parent].rank;
    const double arriving = parent != kNone ? massBefore(beam_[parent], node.label) : kLogZero;
    endingInLabel = logAddExp(prefix.endingInLabel, arriving) + frame[node.label];
  }

  const double endingInBlank = prefix.mass + frame[blank_];
  offer(
      {prefix.node, kNone, endingInBlank, endingInLabel, logAddExp(endingInBlank, endingInLabel)});
}

void PrefixSearch::offerExtensions(const Prefix& prefix, const double* frame) {
  std::ranges::fill(isMerged_, 0);
  for (LongType k = nodes_[prefix.node].firstChild; k != kNone; k = nodes_[k].nextSibling) {
    isMerged_[nodes_[k].label] = nodes_[k].rank != kNone ? 1 : 0;
  }

  for (LongType label = 0; label < std::ssize(isMerged_); ++label) {
    const double mass = massBefore(prefix, label) + frame[label];
    if (wouldKeep(mass) && label != blank_ && isMerged_[label] == 0) {
      offer({prefix.node, label, kLogZero, mass, mass});
    }
  }
}

bool PrefixSearch::wouldKeep(double mass) const {
  return std::ssize(candidates_) < beamWidth_ || mass > candidates_.front().mass;
}

void PrefixSearch::offer(const Prefix& candidate) {
  if (std::ssize(candidates_) == beamWidth_) {
    std::ranges::pop_heap(candidates_, isHeavier);
    candidates_.pop_back();
  }
  candidates_.push_back(candidate);
  std::ranges::push_heap(candidates_, isHeavier);
}

void PrefixSearch::keepCandidates() {
  for (const Prefix& prefix : beam_) nodes_[prefix.node].rank = kNone;

  std::ranges::sort_heap(candidates_, isHeavier);
  beam_.swap(candidates_);
  for (LongType rank = 0; rank < size(); ++rank) {
    Prefix& prefix = beam_[rank];
    if (prefix.label != kNone) prefix.node = childOf(prefix.node, prefix.label);
    prefix.label = kNone;
    nodes_[prefix.node].rank = rank;
  }
}

LongType PrefixSearch::childOf(LongType parent, LongType label) {
  const LongType first = nodes_[parent].firstChild;
  for (LongType k = first; k != kNone; k = nodes_[k].nextSibling) {
    if (nodes_[k].label == label) return k;
  }

  const LongType child = std::ssize(nodes_);
  nodes_.push_back({.parent = parent,
                    .label = label,
                    .length = nodes_[parent].length + 1,
                    .nextSibling = first});
  nodes_[parent].firstChild = child;
  return child;
}

LongType PrefixSearch::spell(LongType rank, LongType* labels) const {
  const Node& last = nodes_[beam_[rank].node];
  for (const Node* node = &last; node->parent != kNone; node = &nodes_[node->parent]) {
    labels[node->length - 1] = node->label;
  }
  return last.length;
}

}  // namespace sd::ops
