// UTF-8 text as code points, and their cases.
#pragma once

#include <string_view>

#include "ndops/memory_pool.h"

namespace sd::ops {

using CodePoints = PoolVector<char32_t>;

/// Throws if the text is not valid UTF-8.
CodePoints codePointsOf(std::string_view text);

void appendUtf8(const CodePoints& text, PoolVector<char>& result);

/// Unicode's mappings of one code point to one, whatever the process's locale. Beyond ASCII they
/// are those of the system's locale C.UTF-8, and throw if there is none.
char32_t lowerCaseOf(char32_t c);
char32_t upperCaseOf(char32_t c);

}  // namespace sd::ops
