#include "arrays/unicode.h"

#include <algorithm>
#include <locale>

namespace sd::strings {
namespace {

/// Not the facet for char8_t, which the C++ runtime of RHEL 8 lacks.
template <class Unit>
const auto& codecFor() {
  return std::use_facet<std::codecvt<Unit, char, std::mbstate_t>>(std::locale::classic());
}

void appendBytes(const void* begin, const void* end, PoolVector<char>& result) {
  result.insert(result.end(), static_cast<const char*>(begin), static_cast<const char*>(end));
}

template <class Unit>
bool appendWidened(std::string_view text, PoolVector<char>& result) {
  const auto* begin = text.data();
  const char* end = begin + text.size();
  PoolVector<Unit> units(text.size());

  std::mbstate_t state{};
  const char* read = nullptr;
  Unit* written = nullptr;
  codecFor<Unit>().in(state, begin, end, read, units.data(), units.data() + units.size(), written);
  appendBytes(units.data(), written, result);
  return read == end;
}

template <class Unit>
bool appendNarrowed(std::string_view text, PoolVector<char>& result) {
  if (text.size() % sizeof(Unit) != 0) return false;

  // The text may lie at any address, so its units are copied before they are read.
  PoolVector<Unit> units(text.size() / sizeof(Unit));
  std::ranges::copy(text, reinterpret_cast<char*>(units.data()));
  const Unit* end = units.data() + units.size();
  PoolVector<char> bytes(4 * units.size());

  std::mbstate_t state{};
  const Unit* read = nullptr;
  char* written = nullptr;
  codecFor<Unit>().out(state, units.data(), end, read, bytes.data(), bytes.data() + bytes.size(),
                       written);
  appendBytes(bytes.data(), written, result);
  return read == end;
}

}  // namespace

bool appendRecoded(std::string_view text, DataType from, DataType to, PoolVector<char>& result) {
  if (from == to || text.empty()) {
    result.insert(result.end(), text.begin(), text.end());
    return true;
  }
  if (to == UTF16) return appendWidened<char16_t>(text, result);
  if (to == UTF32) return appendWidened<char32_t>(text, result);
  return from == UTF16 ? appendNarrowed<char16_t>(text, result)
                       : appendNarrowed<char32_t>(text, result);
}

}  // namespace sd::strings
