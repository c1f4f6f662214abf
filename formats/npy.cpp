#include "formats/npy.h"

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <string_view>

#include "formats/npy_dictionary.h"

namespace ndops::npy {
namespace {

using std::to_string;

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr char kOwnOrder = std::endian::native == std::endian::little ? '<' : '>';
constexpr char kOtherOrder = kOwnOrder == '<' ? '>' : '<';

struct Element {
  std::string_view code;
  ndops_dtype dtype;

  int width() const { return code.back() - '0'; }
};

constexpr Element kElements[] = {
    {"b1", NDOPS_BOOL},  {"f2", NDOPS_FLOAT16}, {"f4", NDOPS_FLOAT32}, {"f8", NDOPS_FLOAT64},
    {"i1", NDOPS_INT8},  {"i2", NDOPS_INT16},   {"i4", NDOPS_INT32},   {"i8", NDOPS_INT64},
    {"u1", NDOPS_UINT8}, {"u2", NDOPS_UINT16},  {"u4", NDOPS_UINT32},  {"u8", NDOPS_UINT64},
};

[[noreturn]] void refuse(const std::string& reason) {
  throw std::runtime_error(reason);
}

void checkMagic(std::string_view file) {
  if (file.empty()) refuse("it is empty");
  if (file.starts_with(kMagic) || kMagic.starts_with(file)) return;

  if (file.starts_with("PK")) refuse("it is a zip archive, and not a .npy file");
  if (file.starts_with("\x1f\x8b")) refuse("it is compressed with gzip: unpack it first");
  if (file.starts_with("version https://git-lfs"))
    refuse("it is a Git LFS pointer: fetch the file");
  if (file.starts_with('\x80')) refuse("it is a pickle: save the array with numpy.save");
  refuse("it is not a .npy file");
}

/// Removes the first `count` bytes from `rest`, and gives them.
std::string_view takeFrom(std::string_view& rest, std::size_t count) {
  if (rest.size() < count) refuse("it is truncated inside its header");

  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(count);
  return taken;
}

/// Removes what precedes the dictionary, and gives the dictionary's length.
std::size_t takePreamble(std::string_view& rest) {
  checkMagic(rest);
  takeFrom(rest, kMagic.size());

  const int version = static_cast<unsigned char>(takeFrom(rest, 2)[0]);
  if (version < 1 || version > 3) {
    refuse("it has format version " + to_string(version) + ", and only 1 to 3 are known");
  }

  const std::string_view digits = takeFrom(rest, version == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t k = 0; k < digits.size(); ++k) {
    length |= std::size_t{static_cast<unsigned char>(digits[k])} << (8 * k);
  }
  return length;
}

Element elementOf(const std::string& descr) {
  std::string_view code = descr;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);

  const auto* found = std::ranges::find(kElements, code, &Element::code);
  if (found != std::end(kElements)) return *found;

  if (code.starts_with('O')) refuse("it holds pickled Python objects: save an array of numbers");
  refuse("its dtype '" + descr + "' is not a bool, an integer, or a float of up to 64 bits");
}

bool isByteSwapped(const std::string& descr) {
  return elementOf(descr).width() > 1 && descr.starts_with(kOtherOrder);
}

std::int64_t byteCount(const std::vector<std::int64_t>& shape, int width) {
  if (shape.size() > NDOPS_MAX_RANK) {
    refuse("it has " + to_string(shape.size()) + " axes, and the limit is " +
           to_string(NDOPS_MAX_RANK));
  }

  // An empty array's other axes count too, since its strides are made of them.
  std::int64_t count = width;
  for (const std::int64_t extent : shape) {
    if (extent > 0 && __builtin_mul_overflow(count, extent, &count)) {
      refuse("its shape is too large");
    }
  }
  return std::ranges::count(shape, 0) > 0 ? 0 : count;
}

}  // namespace

std::size_t headerSize(std::string_view start) {
  std::string_view rest = start;
  const std::size_t dictionarySize = takePreamble(rest);
  return start.size() - rest.size() + dictionarySize;
}

Header parseHeader(std::string_view start) {
  std::string_view rest = start;
  const std::size_t dictionarySize = takePreamble(rest);
  Dictionary dictionary = parseDictionary(takeFrom(rest, dictionarySize));
  if (!dictionary.fortranOrder) refuse("its header is damaged: it has no 'fortran_order'");
  if (!dictionary.shape) refuse("its header is damaged: it has no 'shape'");

  const Element element = elementOf(dictionary.descr);
  const std::size_t dataSize = byteCount(*dictionary.shape, element.width());

  return {.layout = {element.dtype, std::move(*dictionary.shape), *dictionary.fortranOrder},
          .elementSize = element.width(),
          .isByteSwapped = isByteSwapped(dictionary.descr),
          .dataOffset = start.size() - rest.size(),
          .dataSize = dataSize};
}

ndops_dtype parseNativeDtype(std::string_view start) {
  const std::size_t dictionarySize = takePreamble(start);
  const std::string descr = parseDictionary(takeFrom(start, dictionarySize)).descr;
  if (isByteSwapped(descr)) {
    refuse(kOtherOrder == '>' ? "it is big-endian" : "it is little-endian");
  }
  return elementOf(descr).dtype;
}

Contents parse(std::vector<char> file) {
  Header header = parseHeader({file.data(), file.size()});
  file.erase(file.begin(), file.begin() + header.dataOffset);
  if (file.size() < header.dataSize) {
    refuse("it is truncated: its shape needs " + to_string(header.dataSize) +
           " bytes of data, and it has " + to_string(file.size()));
  }

  // As numpy.load does, this ignores what follows the first array.
  file.resize(header.dataSize);

  if (header.isByteSwapped) {
    for (auto first = file.begin(); first != file.end(); first += header.elementSize) {
      std::reverse(first, first + header.elementSize);
    }
  }
  if (header.layout.dtype == NDOPS_BOOL) {
    for (char& value : file) value = value != 0 ? 1 : 0;
  }
  return {std::move(header.layout), std::move(file)};
}

std::string headerFor(const Layout& layout) {
  const auto* element = std::ranges::find(kElements, layout.dtype, &Element::dtype);
  if (element == std::end(kElements)) refuse("a .npy file holds neither bfloat16 nor utf8");

  const char order = element->width() == 1 ? '|' : kOwnOrder;
  std::string text = textOf(order + std::string(element->code), layout.isColumnMajor, layout.shape);

  // The version and the length take four bytes, and the data starts at a multiple of 64.
  text.append(63 - (kMagic.size() + 4 + text.size()) % 64, ' ').push_back('\n');
  const std::string versionAndLength = {1, 0, static_cast<char>(text.size()),
                                        static_cast<char>(text.size() >> 8)};
  return std::string(kMagic) + versionAndLength + text;
}

}  // namespace ndops::npy
