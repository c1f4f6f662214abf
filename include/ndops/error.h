// Refusing bad input:
//
//   require(axis < rank, "axis {} is out of range for shape {}", axis, x.dims());
//
// The op's name is put in front of the message on its way out.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string_view>
#include <type_traits>

#include "ndops/data_type.h"
#include "ndops/dim_span.h"
#include "ndops/export.h"

namespace sd {

/// What the library throws for bad input.
class NDOPS_API Error : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
  ~Error() override;
};

namespace detail {

/// One value of a message. Formatting happens inside the library, which keeps op files light.
struct MessageValue {
  enum class Kind { Signed, Unsigned, Real, Text, Dims, Type };

  template <class T>
  requires std::is_integral_v<T> MessageValue(T value)
      : kind(std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned),
        integer(static_cast<LongType>(value)) {}

  MessageValue(double value) : kind(Kind::Real), real(value) {}
  MessageValue(std::string_view value) : kind(Kind::Text), text(value) {}
  MessageValue(DimSpan value) : kind(Kind::Dims), dims(value) {}
  MessageValue(DataType value) : kind(Kind::Type), integer(value) {}

  Kind kind;
  union {
    LongType integer;
    double real;
    std::string_view text;
    DimSpan dims;
  };
};

void messageNeedsOnePlaceholderPerValue();

/// A literal with `Count` placeholders, checked at compile time: text from a user cannot be one.
template <int Count>
struct MessageFormat {
  consteval MessageFormat(const char* literal) : text(literal) {
    int placeholders = 0;
    for (const char* c = literal; *c != '\0'; ++c) placeholders += c[0] == '{' && c[1] == '}';
    if (placeholders != Count) messageNeedsOnePlaceholderPerValue();
  }

  const char* text;
};

[[noreturn]] NDOPS_API void throwError(const char* format,
                                       std::initializer_list<MessageValue> values);

/// Behind REQUIRE_TRUE, whose messages are in printf's style.
[[noreturn]] NDOPS_API void throwPrintfError(const char* format, ...);

}  // namespace detail

/// Throws an Error. Each {} takes a number, a text, a list of dimensions or a dtype.
template <class... Values>
[[noreturn, gnu::cold]] void fail(detail::MessageFormat<sizeof...(Values)> format,
                                  const Values&... values) {
  detail::throwError(format.text, {detail::MessageValue(values)...});
}

template <class... Values>
[[gnu::always_inline]] inline void require(bool condition,
                                           detail::MessageFormat<sizeof...(Values)> format,
                                           const Values&... values) {
  if (!condition) [[unlikely]] {
    detail::throwError(format.text, {detail::MessageValue(values)...});
  }
}

}  // namespace sd
