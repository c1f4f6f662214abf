// The operators on text.
#include "ndops/strings.h"

#include <algorithm>

#include "engine/onnx/lowering.h"

namespace sd::engine {
namespace {

ValueId textOf(Lowering& node, std::string_view attribute) {
  const std::string_view text = node.textAttribute(attribute, "");
  return node.constant(strings::make({}, {&text, 1}));
}

ValueId textsOf(Lowering& node, std::string_view attribute) {
  const std::vector<std::string_view> texts = node.textsAttribute(attribute);
  return node.constant(strings::make({std::ssize(texts)}, texts));
}

}  // namespace

ONNX_OPERATOR_IS(StringConcat, 20, "string_concat");

ONNX_OPERATOR(StringSplit, 20) {
  node.giveAll(node.callAll("string_split_padded", 2, {node.input(0), textOf(node, "delimiter")},
                            {.ints = {node.intAttribute("maxsplit", -1)}}));
}

ONNX_OPERATOR(StringNormalizer, 10) {
  // Only these languages pair their letters otherwise than Unicode does.
  const std::string_view locale = node.textAttribute("locale", "");
  const std::string_view language = locale.substr(0, locale.find_first_of("_-."));
  require(language != "tr" && language != "az" && language != "lt",
          "the locale '{}' is not supported", locale);

  node.give(
      node.call("string_normalize", {node.input(0), textsOf(node, "stopwords")},
                {.ints = {node.choice("case_change_action", "NONE", {"NONE", "LOWER", "UPPER"})},
                 .bools = {node.flag("is_case_sensitive")}}));
}

ONNX_OPERATOR(RegexFullMatch, 20) {
  node.give(node.call("regex_full_match", {node.input(0), textOf(node, "pattern")}));
}

ONNX_OPERATOR(TfIdfVectorizer, 9) {
  enum Mode { kTf, kIdf, kTfIdf };
  const LongType mode = node.choice("mode", "", {"TF", "IDF", "TFIDF"});
  const ValueId pool = node.hasAttribute("pool_strings")
                           ? textsOf(node, "pool_strings")
                           : node.integers(node.intsAttribute("pool_int64s"));
  const Ints columns = node.intsAttribute("ngram_indexes");
  const ValueId counts = node.call(
      "count_ngrams",
      {node.input(0), pool, node.integers(node.intsAttribute("ngram_counts")),
       node.integers(columns)},
      {.ints = {node.intAttribute("min_gram_length"), node.intAttribute("max_gram_length"),
                node.intAttribute("max_skip_count")},
       .bools = {mode == kIdf}});

  std::vector<double> weights = node.floatsAttribute("weights");
  if (mode == kTf || weights.empty() || columns.empty()) return node.give(counts);

  // The standard's text lists them by n-gram, but its reference and other engines by column.
  const LongType last = std::ranges::max(columns);
  require(last >= 0 && last < std::ssize(weights), "{} weights do not reach column {}",
          weights.size(), last);
  weights.resize(last + 1);
  node.give(node.call("multiply", {counts, node.constant(NDArray('c', {last + 1}, weights))}));
}

}  // namespace sd::engine
