#include "engine/onnx/operators/windows.h"

#include <algorithm>

namespace sd::engine {
namespace {

constexpr LongType kValidPadding = 3;

LongType paddingChoiceOf(const Lowering& node) {
  // Some exporters write an empty text for the default.
  if (node.textAttribute("auto_pad", "").empty()) return 0;
  return node.choice("auto_pad", "", {"NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"});
}

}  // namespace

Arguments convolutionArguments(const Lowering& node) {
  Ints ints = {node.intAttribute("group", 1), autoPadOf(node)};
  appendWindow(node, windowRankOf(node), ints);
  return {.ints = std::move(ints)};
}

LongType autoPadOf(const Lowering& node) {
  const LongType choice = paddingChoiceOf(node);
  return choice == kValidPadding ? 0 : choice;
}

LongType windowRankOf(const Lowering& node) {
  for (const char* name : {"kernel_shape", "strides", "dilations", "output_padding"}) {
    const LongType rank = std::ssize(node.intsAttribute(name));
    if (rank > 0) return rank;
  }
  return std::ssize(node.intsAttribute("pads")) / 2;
}

void appendListAttribute(const Lowering& node, std::string_view name, LongType length,
                         LongType fallback, Ints& ints) {
  Ints values = node.intsAttribute(name);
  if (values.empty()) values.assign(length, fallback);
  require(std::ssize(values) == length, "the attribute {} must have {} numbers, got {}", name,
          length, values.size());
  ints.insert(ints.end(), values.begin(), values.end());
}

void appendWindow(const Lowering& node, LongType rank, Ints& ints) {
  const Ints pads = node.intsAttribute("pads");
  require(paddingChoiceOf(node) == 0 || std::ranges::count(pads, 0) == std::ssize(pads),
          "the attributes pads and auto_pad cannot both be set");

  appendListAttribute(node, "strides", rank, 1, ints);
  appendListAttribute(node, "pads", 2 * rank, 0, ints);
  appendListAttribute(node, "dilations", rank, 1, ints);
}

Ints withPoolWindow(const Lowering& node, Ints ints) {
  const Ints kernel = node.intsAttribute("kernel_shape");
  require(!kernel.empty(), "the attribute kernel_shape is missing");

  ints.insert(ints.end(), kernel.begin(), kernel.end());
  appendWindow(node, std::ssize(kernel), ints);
  return ints;
}

}  // namespace sd::engine
