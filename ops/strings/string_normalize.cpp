#include <algorithm>

#include "ndops/op.h"
#include "ops/strings/code_points.h"
#include "ops/strings/text_list.h"

namespace sd::ops {
namespace {

enum class LetterCase { Kept, Lower, Upper };

TextList inCase(strings::Texts texts, LetterCase letterCase) {
  TextList result;
  for (const std::string_view text : texts) {
    if (letterCase == LetterCase::Kept) {
      result.append(text);
    } else {
      CodePoints points = codePointsOf(text);
      for (char32_t& c : points)
        c = letterCase == LetterCase::Lower ? lowerCaseOf(c) : upperCaseOf(c);
      appendUtf8(points, result.bytes());
    }
    result.endText();
  }
  return result;
}

/// The strings of input 0 that are not stop words.
class KeptWords {
 public:
  explicit KeptWords(const Context& block) : words_(block.input(0)), dims_(block.input(0).dims()) {
    require(dims_.size() == 1 || (dims_.size() == 2 && dims_[0] == 1),
            "words must have shape [C] or [1, C], got {}", dims_);
    const LongType code = block.intArg(0, 0);
    require(code >= 0 && code <= 2, "letter_case must be in [0, 2], got {}", code);
    letterCase_ = static_cast<LetterCase>(code);

    const LetterCase compared = block.boolArg(0, false) ? LetterCase::Kept : LetterCase::Lower;
    TextList stopWords;
    if (block.width() > 1) stopWords = inCase(strings::Reader(block.input(1)).texts(), compared);
    PoolVector<std::string_view> sorted = stopWords.texts();
    std::ranges::sort(sorted);

    const TextList keys = inCase(words_.texts(), sorted.empty() ? LetterCase::Kept : compared);
    const PoolVector<std::string_view> keyTexts = keys.texts();
    for (std::size_t k = 0; k < keyTexts.size(); ++k) {
      if (!std::ranges::binary_search(sorted, keyTexts[k])) kept_.push_back(words_.texts()[k]);
    }
    if (kept_.empty()) kept_.emplace_back();
    dims_.back() = std::ssize(kept_);
  }

  Shape shape() const { return {UTF8, dims_}; }
  void write(const NDArray& y) const { strings::write(inCase(kept_, letterCase_).texts(), y); }

 private:
  strings::Reader words_;
  Dims dims_;
  LetterCase letterCase_;
  PoolVector<std::string_view> kept_;
};

}  // namespace

CUSTOM_OP_IMPL(string_normalize, 1, 1, false, 0, -2) {
  KeptWords(block).write(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(string_normalize) {
  return block.outputShapes(KeptWords(block).shape());
}

DECLARE_TYPES(string_normalize) {
  getOpDescriptor()->setAllowedInputTypes({ALL_STRINGS})->setAllowedOutputTypes({ALL_STRINGS});
}

DESCRIBE_OP(string_normalize) {
  op.summary(
      "Drops the stop words, and sets the case of the others letter by letter. If none is left, "
      "the result is one empty string.");
  op.input("words").shaped("[C] or [1, C]").optionalInput("stop_words");
  op.intArg("letter_case", 0).about("0 as it is, 1 lower, 2 upper");
  op.boolArg("case_sensitive", false).about("in finding the stop words");
  op.output("y").shaped("words with those that are left").typed("utf8").onnx("StringNormalizer");
}

}  // namespace sd::ops
