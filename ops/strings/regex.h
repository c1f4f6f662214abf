// Regular expressions in RE2's syntax, without its Unicode classes. They become automata that
// follow all their branches at once, so no pattern can backtrack, and none deepens the stack.
#pragma once

#include <string_view>

#include "ops/strings/code_points.h"

namespace sd::ops::regex {

inline constexpr int kMostSteps = 10000;
inline constexpr int kMostRepeats = 1000;
inline constexpr int kDeepestGroup = 64;

/// Both ends are included.
struct Range {
  auto operator<=>(const Range&) const = default;

  char32_t first;
  char32_t last;
};

struct CharacterSet {
  /// Sorted, and apart from one another.
  PoolVector<Range> ranges;
  bool isNegated = false;
  bool ignoresCase = false;
};

struct Step {
  enum class Kind {
    /// Reads a character of the set whose number is the operand.
    Read,

    /// Both go on `operand` steps away, and a fork at the next step too.
    Jump,
    Fork,

    // These go on only at such a place.
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordEdge,
    NoWordEdge,
  };

  Kind kind;
  int operand = 0;
};

/// A text matches if it can get from the first step to one past the last.
struct Automaton {
  PoolVector<Step> steps;
  PoolVector<CharacterSet> sets;
};

/// Throws for a pattern that is not valid, or past the limits above.
Automaton compile(std::string_view pattern);

}  // namespace sd::ops::regex
