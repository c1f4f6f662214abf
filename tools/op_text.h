// The words for an op's parameters, which `ndops describe` and the op reference share.
#pragma once

#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "bindings/common/op.h"

namespace ndops::cli {

template <class List>
std::string joined(const List& list, const char* separator = ", ") {
  std::ostringstream text;
  const char* before = "";
  for (const auto& entry : list) text << std::exchange(before, separator) << entry;
  return text.str();
}

/// "input", "output", "float", "int", "bool" or "dtype".
const char* kindOf(const ndops_parameter& parameter);

/// "optional", "any number", "default 1", or empty for a required parameter.
std::string useOf(const ndops_parameter& parameter);

/// Such as "integers, floats". Empty for a parameter that is no input.
std::string dtypesOf(const ndops_parameter& parameter);

/// Labels and names, such as "Synonyms" and "Sub, sub". Empty lists are left out.
std::vector<std::pair<std::string, std::string>> otherNamesOf(const Op& op);

}  // namespace ndops::cli
