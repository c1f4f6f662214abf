#include "ops/strings/code_points.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "arrays/unicode.h"
#include "ndops/error.h"

namespace sd::ops {
namespace {

constexpr char32_t kAsciiEnd = 128;
constexpr char32_t kCaseBit = 'a' - 'A';

locale_t unicodeLocale() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  require(locale != nullptr, "the cases of letters beyond ASCII need the locale C.UTF-8");
  return locale;
}

}  // namespace

CodePoints codePointsOf(std::string_view text) {
  PoolVector<char> bytes;
  require(strings::appendRecoded(text, UTF8, UTF32, bytes), "a string is not valid UTF-8");

  CodePoints points(bytes.size() / sizeof(char32_t));
  std::ranges::copy(bytes, reinterpret_cast<char*>(points.data()));
  return points;
}

void appendUtf8(const CodePoints& text, PoolVector<char>& result) {
  const std::string_view bytes(reinterpret_cast<const char*>(text.data()),
                               text.size() * sizeof(char32_t));
  strings::appendRecoded(bytes, UTF32, UTF8, result);
}

char32_t lowerCaseOf(char32_t c) {
  if (c >= kAsciiEnd) return towlower_l(c, unicodeLocale());
  return c >= 'A' && c <= 'Z' ? c + kCaseBit : c;
}

char32_t upperCaseOf(char32_t c) {
  if (c >= kAsciiEnd) return towupper_l(c, unicodeLocale());
  return c >= 'a' && c <= 'z' ? c - kCaseBit : c;
}

}  // namespace sd::ops
