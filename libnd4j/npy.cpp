// The header of an .npy file in memory: a Python dictionary with the keys descr, fortran_order and
// shape.
#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "abi.h"
#include "helpers/ConstantShapeHelper.h"

namespace sd::libnd4j {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";

constexpr std::pair<std::string_view, DataType> kTypes[] = {
    {"b1", BOOL},  {"f2", HALF},  {"f4", FLOAT32}, {"f8", DOUBLE}, {"i1", INT8},   {"i2", INT16},
    {"i4", INT32}, {"i8", INT64}, {"u1", UINT8},   {"u2", UINT16}, {"u4", UINT32}, {"u8", UINT64}};

std::string_view dictionaryIn(const char* image) {
  require(std::strncmp(&checked(image, "npy image"), kMagic.data(), kMagic.size()) == 0,
          "this is not an npy file: it lacks the magic string");
  const int version = static_cast<unsigned char>(image[kMagic.size()]);
  require(version >= 1 && version <= 3, "version {} of the npy format is not known", version);

  const char* sizeField = image + kMagic.size() + 2;
  const std::size_t sizeBytes = version == 1 ? 2 : 4;
  std::uint32_t size = 0;
  std::memcpy(&size, sizeField, sizeBytes);
  return {sizeField + sizeBytes, size};
}

std::string_view withoutLeading(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

/// The dictionary from the start of a key's value on.
std::string_view valueOf(std::string_view dictionary, std::string_view key) {
  const std::size_t position = dictionary.find(key);
  require(position != std::string_view::npos, "the npy header has no '{}'", key);
  return withoutLeading(dictionary.substr(position + key.size()), "'\": ");
}

DataType typeIn(std::string_view dictionary) {
  const std::string_view value = valueOf(dictionary, "descr");
  require(!value.starts_with('['), "the npy file holds records, and only numbers can be read");

  const std::string_view name = value.substr(0, value.find_first_of("'\""));
  for (const auto& [code, type] : kTypes) {
    if (withoutLeading(name, "<>|=") != code) continue;

    require(!name.starts_with('>') || elementSize(type) == 1,
            "the npy file is big-endian ('{}'), and only little-endian ones can be read", name);
    return type;
  }
  fail("the npy file's dtype '{}' is not a bool, an integer or a float", name);
}

Dims dimsIn(std::string_view dictionary) {
  std::string_view text = valueOf(dictionary, "shape");
  require(text.starts_with('('), "the npy header's shape is not a tuple");

  Dims dims;
  // Python 2 wrote an L after each number.
  while (text = withoutLeading(text, "(L, "), !text.starts_with(')')) {
    LongType size = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
    require(error == std::errc(), "the npy header's shape is not a tuple of sizes");
    dims.push_back(size);
    text.remove_prefix(end - text.data());
  }
  return dims;
}

}  // namespace

LIBND4J_API const LongType* shapeBufferForNumpy(const char* image) {
  return guarded([&] {
    const std::string_view dictionary = dictionaryIn(image);
    const char order = valueOf(dictionary, "fortran_order").starts_with("True") ? 'f' : 'c';
    return ConstantShapeHelper::getInstance().createShapeInfo(
        Shape(typeIn(dictionary), dimsIn(dictionary), order));
  });
}

LIBND4J_API int dataTypeFromNpyHeader(const char* image) {
  return guarded([&]() -> int { return typeIn(dictionaryIn(image)); });
}

}  // namespace sd::libnd4j
