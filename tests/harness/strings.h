// Writing string arrays in tests:
//
//   EXPECT_TRUE(isEqual(y, utf8({"a", "b"})));
#pragma once

#include <initializer_list>
#include <string_view>

#include "ndops/strings.h"

namespace sd::test {

struct StringMaker {
  using Literals = std::initializer_list<std::string_view>;

  NDArray operator()(DimSpan dims, Literals texts) const {
    return strings::make(dims, texts, type);
  }
  NDArray operator()(Literals texts) const { return (*this)({std::ssize(texts)}, texts); }
  NDArray scalar(std::string_view text) const { return (*this)(DimSpan(), {text}); }

  DataType type;
};

inline constexpr StringMaker utf8{UTF8}, utf16{UTF16}, utf32{UTF32};

}  // namespace sd::test
