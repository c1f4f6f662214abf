#include "ops/strings/regex.h"

#include <algorithm>
#include <optional>

#include "ndops/error.h"

namespace sd::ops::regex {
namespace {

using Steps = PoolVector<Step>;
using Ranges = PoolVector<Range>;
using Pattern = std::u32string_view;

constexpr char32_t kLastCodePoint = 0x10FFFF;
constexpr int kUnbounded = -1;

/// The ranges are pairs of characters. `letter` is that of its escape, if it has one.
struct NamedClass {
  Pattern name;
  char32_t letter;
  Pattern ranges;
};

constexpr NamedClass kClasses[] = {
    {U"alnum", 0, U"09AZaz"},
    {U"alpha", 0, U"AZaz"},
    {U"ascii", 0, {U"\0\x7F", 2}},
    {U"blank", 0, U"\t\t  "},
    {U"cntrl", 0, {U"\0\x1F\x7F\x7F", 4}},
    {U"digit", 'd', U"09"},
    {U"graph", 0, U"!~"},
    {U"lower", 0, U"az"},
    {U"print", 0, U" ~"},
    {U"punct", 0, U"!/:@[`{~"},
    {U"space", 0, U"\t\r  "},
    {U"upper", 0, U"AZ"},
    {U"word", 'w', U"09AZ__az"},
    {U"xdigit", 0, U"09AFaf"},
    {U"", 's', U"\t\n\f\r  "},
};

void appendClass(const NamedClass& named, bool isNegated, Ranges& ranges) {
  char32_t next = 0;
  for (std::size_t k = 0; k < named.ranges.size(); k += 2) {
    if (!isNegated) ranges.push_back({named.ranges[k], named.ranges[k + 1]});
    if (isNegated && named.ranges[k] > next) ranges.push_back({next, named.ranges[k] - 1});
    next = named.ranges[k + 1] + 1;
  }
  if (isNegated) ranges.push_back({next, kLastCodePoint});
}

Ranges merged(Ranges ranges) {
  std::ranges::sort(ranges);
  Ranges result;
  for (const Range range : ranges) {
    if (result.empty() || range.first > result.back().last) result.push_back(range);
    result.back().last = std::max(result.back().last, range.last);
  }
  return result;
}

int countOf(const Steps& steps) {
  return static_cast<int>(steps.size());
}

/// Jumps are relative, so steps can be copied anywhere.
void append(Steps& steps, const Steps& more) {
  require(countOf(steps) + countOf(more) <= kMostSteps,
          "the pattern is too large: with its repeats written out, the limit is {} steps",
          kMostSteps);
  steps.insert(steps.end(), more.begin(), more.end());
}

struct Repeat {
  Steps of(const Steps& body) const {
    Steps steps;
    for (int k = 0; k < least; ++k) append(steps, body);
    for (int k = least; k < (most == kUnbounded ? least + 1 : most); ++k) {
      steps.push_back({Step::Kind::Fork, countOf(body) + (most == kUnbounded ? 2 : 1)});
      append(steps, body);
    }
    if (most == kUnbounded) steps.push_back({Step::Kind::Jump, -countOf(body) - 1});
    return steps;
  }

  int least;
  int most;
};

class Parser {
 public:
  explicit Parser(Pattern pattern) : size_(pattern.size()), rest_(pattern) {}

  Automaton parse() {
    Steps steps = alternatives(0);
    expect(rest_.empty(), "a ) has no (");
    return {std::move(steps), std::move(sets_)};
  }

 private:
  struct Flags {
    bool ignoresCase = false;
    bool hasLines = false;
    bool dotTakesNewlines = false;
  };

  void expect(bool holds, std::string_view problem) const {
    require(holds, "the pattern is not valid after {} characters: {}", size_ - rest_.size(),
            problem);
  }

  bool take(Pattern text) {
    const bool isNext = rest_.starts_with(text);
    if (isNext) rest_.remove_prefix(text.size());
    return isNext;
  }

  char32_t next() {
    expect(!rest_.empty(), "it ends too soon");
    const char32_t c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }

  /// Of up to `most` digits, or nothing if none is next.
  std::optional<int> number(std::size_t base, int most) {
    std::optional<int> value;
    for (; most > 0 && !rest_.empty() && rest_[0] < 128; --most, next()) {
      const std::size_t digit = Pattern(U"0123456789abcdef").find(lowerCaseOf(rest_[0]));
      if (digit >= base) break;
      value = static_cast<int>(value.value_or(0) * base + digit);
    }
    return value;
  }

  Steps alternatives(int depth) {
    require(depth <= kDeepestGroup, "the pattern's groups nest deeper than {}", kDeepestGroup);

    Steps steps;
    PoolVector<int> exits;
    Steps branch = sequence(depth);
    for (; take(U"|"); branch = sequence(depth)) {
      steps.push_back({Step::Kind::Fork, countOf(branch) + 2});
      append(steps, branch);
      exits.push_back(countOf(steps));
      steps.push_back({Step::Kind::Jump});
    }
    append(steps, branch);
    for (const int exit : exits) steps[exit].operand = countOf(steps) - exit;
    return steps;
  }

  Steps sequence(int depth) {
    Steps steps;
    while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
      if (take(U"\\Q")) {
        // A repeat applies to the last of the quoted characters.
        Steps last;
        for (; !rest_.empty() && !take(U"\\E"); last = literal(next())) append(steps, last);
        append(steps, repeated(last));
      } else {
        expect(!repeat(), "there is nothing to repeat");
        append(steps, repeated(take(U"(") ? group(depth + 1) : single()));
      }
    }
    return steps;
  }

  /// Whether a repeat is lazy makes no difference to a full match.
  Steps repeated(Steps body) {
    const std::optional<Repeat> times = repeat();
    if (!times) return body;

    take(U"?");
    return times->of(body);
  }

  std::optional<Repeat> repeat() {
    if (take(U"*")) return Repeat{0, kUnbounded};
    if (take(U"+")) return Repeat{1, kUnbounded};
    if (take(U"?")) return Repeat{0, 1};

    const Pattern start = rest_;
    const std::optional<int> least = take(U"{") ? number(10, 9) : std::nullopt;
    const int most = least && take(U",") ? number(10, 9).value_or(kUnbounded) : least.value_or(0);
    if (!least || !take(U"}")) {
      // Such a brace is an ordinary character.
      rest_ = start;
      return std::nullopt;
    }

    expect(most == kUnbounded || *least <= most, "a repeat's bounds are out of order");
    require(std::max(*least, most) <= kMostRepeats, "the pattern repeats more than {} times",
            kMostRepeats);
    return Repeat{*least, most};
  }

  Steps group(int depth) {
    const Flags outer = flags_;
    if (take(U"?P<") || take(U"?<")) {
      expect(!take(U"=") && !take(U"!"), "looking behind is not supported");
      while (!take(U">")) next();
    } else if (take(U"?")) {
      readFlags();
      if (take(U")")) {
        expect(!repeat(), "flags cannot be repeated");
        return {};
      }
      expect(take(U":"), "only the flags i, m, s and U may follow (?");
    }

    Steps steps = alternatives(depth);
    expect(take(U")"), "a ) is missing");
    flags_ = outer;
    return steps;
  }

  void readFlags() {
    for (bool value = true;;) {
      if (take(U"i")) {
        flags_.ignoresCase = value;
      } else if (take(U"m")) {
        flags_.hasLines = value;
      } else if (take(U"s")) {
        flags_.dotTakesNewlines = value;
      } else if (value && take(U"-")) {
        value = false;
      } else if (!take(U"U")) {
        return;
      }
    }
  }

  Steps single() {
    using enum Step::Kind;
    if (take(U"^")) return {{flags_.hasLines ? LineStart : TextStart}};
    if (take(U"$")) return {{flags_.hasLines ? LineEnd : TextEnd}};
    if (take(U"\\A")) return {{TextStart}};
    if (take(U"\\z")) return {{TextEnd}};
    if (take(U"\\b")) return {{WordEdge}};
    if (take(U"\\B")) return {{NoWordEdge}};
    if (take(U"[")) return bracket();
    if (take(U".")) return read(flags_.dotTakesNewlines ? Ranges() : Ranges{{'\n', '\n'}}, true);

    Ranges ranges;
    return takeEscapedClass(ranges) ? read(ranges) : literal(character());
  }

  Steps bracket() {
    const bool isNegated = take(U"^");
    Ranges ranges;

    // A ] that comes first is a member.
    do {
      if (takeEscapedClass(ranges) || takeNamedClass(ranges)) continue;

      const char32_t first = character();
      const char32_t last = !rest_.starts_with(U"-]") && take(U"-") ? character() : first;
      expect(first <= last, "a range's ends are out of order");
      ranges.push_back({first, last});
    } while (!take(U"]"));
    return read(ranges, isNegated);
  }

  bool takeEscapedClass(Ranges& ranges) {
    for (const NamedClass& named : kClasses) {
      const char32_t plain[] = {'\\', named.letter, 0};
      const char32_t negated[] = {'\\', upperCaseOf(named.letter), 0};
      const bool isNegated = rest_.starts_with(negated);
      if (named.letter == 0 || !take(isNegated ? negated : plain)) continue;

      appendClass(named, isNegated, ranges);
      return true;
    }
    return false;
  }

  bool takeNamedClass(Ranges& ranges) {
    const std::size_t end = rest_.starts_with(U"[:") ? rest_.find(U":]", 2) : Pattern::npos;
    if (end == Pattern::npos) return false;

    const bool isNegated = rest_[2] == '^';
    const Pattern name = rest_.substr(0, end).substr(isNegated ? 3 : 2);
    const auto* found = std::ranges::find(kClasses, name, &NamedClass::name);
    expect(!name.empty() && found != std::end(kClasses), "there is no such class");
    appendClass(*found, isNegated, ranges);
    rest_.remove_prefix(end + 2);
    return true;
  }

  char32_t character() {
    if (!take(U"\\")) return next();

    if (take(U"x")) {
      const bool hasBraces = take(U"{");
      const std::size_t before = rest_.size();
      const std::optional<int> code = number(16, hasBraces ? 6 : 2);
      expect(code && (hasBraces ? take(U"}") : before - rest_.size() == 2),
             "\\x needs two digits, or some in braces");
      return *code;
    }

    // One digit other than 0 would be a back reference.
    const bool isOctal =
        rest_.starts_with(U"0") || (rest_.size() > 1 && rest_[1] >= '0' && rest_[1] <= '7');
    if (const std::optional<int> code = isOctal ? number(8, 3) : std::nullopt) return *code;

    const char32_t c = next();
    const std::size_t control = Pattern(U"afnrtv").find(c);
    if (control != Pattern::npos) return U"\a\f\n\r\t\v"[control];
    expect(c < 128 && lowerCaseOf(c) == upperCaseOf(c) && (c < '0' || c > '9'),
           "this escape is not supported");
    return c;
  }

  Steps literal(char32_t c) { return read({{c, c}}); }

  Steps read(const Ranges& ranges, bool isNegated = false) {
    sets_.push_back({merged(ranges), isNegated, flags_.ignoresCase});
    return {{Step::Kind::Read, static_cast<int>(sets_.size()) - 1}};
  }

  std::size_t size_;
  Pattern rest_;
  Flags flags_;
  PoolVector<CharacterSet> sets_;
};

}  // namespace

Automaton compile(std::string_view pattern) {
  require(pattern.size() <= kMostSteps, "the pattern has {} bytes, and the limit is {}",
          pattern.size(), kMostSteps);
  const CodePoints points = codePointsOf(pattern);
  return Parser({points.data(), points.size()}).parse();
}

}  // namespace sd::ops::regex
