#include <algorithm>
#include <utility>

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ndops/strings.h"
#include "ops/strings/regex.h"

namespace sd::ops {
namespace {

bool isIn(const regex::CharacterSet& set, char32_t c) {
  const auto isListed = [&](char32_t each) {
    const auto range = std::ranges::lower_bound(set.ranges, each, {}, &regex::Range::last);
    return range != set.ranges.end() && range->first <= each;
  };
  const bool isFound =
      isListed(c) || (set.ignoresCase && (isListed(lowerCaseOf(c)) || isListed(upperCaseOf(c))));
  return isFound != set.isNegated;
}

/// Runs an automaton over texts. It visits each step at most once for each character.
class FullMatcher {
 public:
  explicit FullMatcher(const regex::Automaton& automaton)
      : automaton_(automaton), visitedAt_(automaton.steps.size() + 1) {}

  bool matches(std::string_view text) {
    text_ = codePointsOf(text);
    pending_.assign(1, 0);
    for (std::size_t position = 0; position <= text_.size(); ++position) {
      if (pending_.empty()) return false;
      advance(position);
    }
    return visitedAt_.back() == round_;
  }

 private:
  /// Follows the pending steps up to a character, and leaves those pending that come after it.
  void advance(std::size_t position) {
    using enum regex::Step::Kind;

    ++round_;
    following_.clear();
    while (!pending_.empty()) {
      const int index = pending_.back();
      pending_.pop_back();
      if (std::exchange(visitedAt_[index], round_) == round_) continue;
      if (index == std::ssize(automaton_.steps)) continue;

      const regex::Step step = automaton_.steps[index];
      if (step.kind == Jump || step.kind == Fork) pending_.push_back(index + step.operand);
      if (goesOn(step.kind, position)) pending_.push_back(index + 1);
      if (step.kind == Read && position < text_.size() &&
          isIn(automaton_.sets[step.operand], text_[position])) {
        following_.push_back(index + 1);
      }
    }
    pending_.swap(following_);
  }

  /// To the next step, without reading.
  bool goesOn(regex::Step::Kind kind, std::size_t position) const {
    using enum regex::Step::Kind;
    switch (kind) {
      case Fork: return true;
      case TextStart: return position == 0;
      case TextEnd: return position == text_.size();
      case LineStart: return position == 0 || text_[position - 1] == '\n';
      case LineEnd: return position == text_.size() || text_[position] == '\n';
      case WordEdge: return isWordEdge(position);
      case NoWordEdge: return !isWordEdge(position);
      default: return false;
    }
  }

  bool isWordEdge(std::size_t position) const {
    const auto isWord = [](char32_t c) {
      return c == '_' || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
    };
    return (position > 0 && isWord(text_[position - 1])) !=
           (position < text_.size() && isWord(text_[position]));
  }

  const regex::Automaton& automaton_;
  CodePoints text_;
  PoolVector<int> pending_;
  PoolVector<int> following_;
  PoolVector<LongType> visitedAt_;
  LongType round_ = 0;
};

}  // namespace

CUSTOM_OP_IMPL(regex_full_match, 2, 1, false, 0, 0) {
  const regex::Automaton automaton = regex::compile(strings::Reader(block.input(1)).texts()[0]);
  const strings::Reader reader(block.input(0));
  const kernels::DenseOutput result(block.output(0), BOOL);

  FullMatcher matcher(automaton);
  std::ranges::transform(reader.texts(), result.data<bool>(),
                         [&](std::string_view text) { return matcher.matches(text); });
  result.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(regex_full_match) {
  require(block.input(1).lengthOf() == 1, "pattern must be one string, got shape {}",
          block.input(1).dims());
  return block.outputShapes(block.input(0).shape().dense(BOOL));
}

DECLARE_TYPES(regex_full_match) {
  getOpDescriptor()->setAllowedInputTypes({ALL_STRINGS})->setAllowedOutputTypes(BOOL);
}

DESCRIBE_OP(regex_full_match) {
  op.summary("Whether each whole string matches the pattern, in time linear in its length.");
  op.input("strings").input("pattern");
  op.about(
      "in RE2's syntax, without \\p and \\C. Limits: 10,000 bytes, as many steps with the repeats "
      "written out, 1,000 in a repeat, and groups 64 deep");
  op.output("matches").shaped("like strings").typed("bool").onnx("RegexFullMatch");
}

}  // namespace sd::ops
