// Numbers that are typed on the command line.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

#include "bindings/common/handles.h"

namespace ndops::cli {

template <class Number>
std::optional<Number> numberIn(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);

  Number value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Whether an input is a number, true, false or a list in brackets, and not the name of a file.
bool isLiteral(const std::string& text);

/// In bool, int64, uint64 or float64: the first that holds all of its values.
Array literalArray(const std::string& text);

}  // namespace ndops::cli
