#pragma once

#include <string>

#include "ndops/error.h"

namespace sd {

std::string formatMessage(const char* format, std::initializer_list<detail::MessageValue> values);

/// The text that fail() would throw.
template <class... Values>
[[gnu::cold]] std::string message(detail::MessageFormat<sizeof...(Values)> format,
                                  const Values&... values) {
  return formatMessage(format.text, {detail::MessageValue(values)...});
}

}  // namespace sd
