#include "ndops/error.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>

#include "errors/message.h"

namespace sd {

Error::~Error() = default;

std::string formatMessage(const char* format, std::initializer_list<detail::MessageValue> values) {
  using Kind = detail::MessageValue::Kind;

  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const detail::MessageValue& value : values) {
    switch (value.kind) {
      case Kind::Signed: arguments.push_back(value.integer); break;
      case Kind::Unsigned: arguments.push_back(static_cast<std::uint64_t>(value.integer)); break;
      case Kind::Real: arguments.push_back(value.real); break;
      case Kind::Text: arguments.push_back(value.text); break;
      case Kind::Type: arguments.push_back(nameOf(static_cast<DataType>(value.integer))); break;
      case Kind::Dims: {
        std::string text;
        for (const LongType dim : value.dims)
          text += (text.empty() ? "" : ", ") + std::to_string(dim);
        arguments.push_back("[" + text + "]");
        break;
      }
    }
  }
  return fmt::vformat(format, arguments);
}

void detail::throwError(const char* format, std::initializer_list<MessageValue> values) {
  throw Error(formatMessage(format, values));
}

void detail::throwPrintfError(const char* format, ...) {
  char* text = nullptr;
  va_list arguments;
  va_start(arguments, format);
  const int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0) throw std::bad_alloc();

  const std::unique_ptr<char, decltype(&std::free)> owner(text, &std::free);
  throw Error(text);
}

}  // namespace sd
