#include "formats/npy_dictionary.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <stdexcept>

namespace ndops::npy {
namespace {

[[noreturn]] void refuse(const std::string& reason) {
  throw std::runtime_error("its header is damaged: " + reason);
}

/// Reads the few Python literals that a header can hold.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool atEnd() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool accept(std::string_view token) {
    if (atEnd() || !rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(const std::string& token) {
    if (!accept(token)) refuse("'" + token + "' is missing");
  }

  /// Items that are separated by commas, up to `closer`.
  template <class ReadItem>
  void items(const std::string& closer, const ReadItem& readItem) {
    while (!accept(closer)) {
      readItem();
      if (!accept(",")) return expect(closer);
    }
  }

  std::string quoted() {
    const std::string quote = accept("'") ? "'" : accept("\"") ? "\"" : "";
    const std::size_t length = rest_.find(quote);
    if (quote.empty() || length == std::string_view::npos) refuse("a quoted name is missing");

    std::string text(rest_.substr(0, length));
    rest_.remove_prefix(length + 1);

    // Messages quote these, and must not pass control characters to a terminal.
    const auto isPrintable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    if (text.size() > 32 || !std::ranges::all_of(text, isPrintable)) refuse("a name is garbled");
    return text;
  }

  bool truth() {
    if (accept("True")) return true;
    if (accept("False")) return false;
    refuse("fortran_order is neither True nor False");
  }

  std::int64_t extent() {
    std::int64_t value = -1;
    if (!atEnd()) {
      const char* end = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value).ptr;
      rest_.remove_prefix(end - rest_.data());
    }
    if (value < 0) refuse("the shape holds something other than a size");

    accept("L");  // as Python 2 wrote it
    return value;
  }

 private:
  std::string_view rest_;
};

void readValue(Scanner& scanner, const std::string& key, Dictionary& dictionary) {
  if (key == "descr") {
    if (scanner.accept("[")) {
      throw std::runtime_error("it holds records with named fields: save each field by itself");
    }
    dictionary.descr = scanner.quoted();
  } else if (key == "fortran_order") {
    dictionary.fortranOrder = scanner.truth();
  } else if (key == "shape") {
    scanner.expect("(");
    std::vector<std::int64_t>& shape = dictionary.shape.emplace();
    scanner.items(")", [&] { shape.push_back(scanner.extent()); });
  } else {
    refuse("the key '" + key + "' is unknown");
  }
}

}  // namespace

Dictionary parseDictionary(std::string_view text) {
  Scanner scanner(text);
  Dictionary dictionary;
  std::set<std::string> keys;

  scanner.expect("{");
  scanner.items("}", [&] {
    const std::string key = scanner.quoted();
    if (!keys.insert(key).second) refuse("the key '" + key + "' is there twice");
    scanner.expect(":");
    readValue(scanner, key, dictionary);
  });

  if (!keys.contains("descr")) refuse("it has no 'descr'");
  if (!scanner.atEnd()) refuse("something follows the dictionary");
  return dictionary;
}

std::string textOf(const std::string& descr, bool fortranOrder,
                   const std::vector<std::int64_t>& shape) {
  std::string extents;
  for (const std::int64_t extent : shape)
    extents += (extents.empty() ? "" : ", ") + std::to_string(extent);
  if (shape.size() == 1) extents += ',';

  return "{'descr': '" + descr + "', 'fortran_order': " + (fortranOrder ? "True" : "False") +
         ", 'shape': (" + extents + "), }";
}

}  // namespace ndops::npy
