#include "tools/arrays.h"

#include <algorithm>
#include <random>

#include "bindings/common/named_arguments.h"
#include "tools/literals.h"
#include "tools/op_text.h"

namespace ndops::cli {
namespace {

template <class T>
std::vector<Element> elementsAs(const Array& array, ndops_dtype dtype, std::int64_t count) {
  const Array copy = converted(array, dtype);
  const auto* first = static_cast<const T*>(ndops_array_data(copy.get()));
  return {first, first + count};
}

std::vector<Element> stringsOf(const Array& array, std::int64_t count) {
  std::vector<Element> strings;
  for (std::int64_t k = 0; k < count; ++k) {
    const char* text = nullptr;
    std::size_t length = 0;
    check(ndops_array_string(array.get(), k, &text, &length));
    strings.emplace_back(std::string(text, length));
  }
  return strings;
}

}  // namespace

std::optional<ShapedAs> shapeIn(const std::string& text, ndops_dtype usualDtype) {
  const std::size_t colon = text.find(':');
  const bool hasDtype = colon != std::string::npos;
  const auto dtype = hasDtype ? dtypeNamed(text.substr(0, colon)) : usualDtype;
  if (!dtype) return std::nullopt;

  ShapedAs like = {*dtype, {}};
  std::istringstream extents(hasDtype ? text.substr(colon + 1) : text);
  for (std::string piece; std::getline(extents, piece, 'x');) {
    const auto extent = numberIn<std::int64_t>(piece);
    if (!extent || *extent < 0) return std::nullopt;
    like.shape.push_back(*extent);
  }
  return like;
}

Array randomArray(ndops_dtype dtype, const std::vector<std::int64_t>& shape) {
  static std::mt19937 generator;
  const Array values = zeros(NDOPS_FLOAT32, shape);
  std::generate_n(static_cast<float*>(ndops_array_data(values.get())),
                  ndops_array_size(values.get()),
                  [] { return std::uniform_real_distribution<float>()(generator); });
  return converted(values, dtype);
}

std::string textOf(const Array& array) {
  return ndops_dtype_name(ndops_array_dtype(array.get())) + (" [" + joined(extentsOf(array)) + ']');
}

std::string textOf(const ndops_port& port) {
  std::vector<std::string> axes;
  for (int k = 0; k < port.rank; ++k) {
    const char* name = *port.axis_names[k] != '\0' ? port.axis_names[k] : "?";
    axes.push_back(port.shape[k] >= 0 ? std::to_string(port.shape[k]) : name);
  }
  return std::string(port.is_optional ? "optional " : "") +
         (port.is_sequence ? "sequence of " : "") +
         (port.dtype != 0 ? ndops_dtype_name(port.dtype) : "any dtype") +
         (port.rank >= 0 ? " [" + joined(axes) + ']' : " of any shape");
}

std::vector<Element> elementsOf(const Array& array, std::int64_t limit) {
  const std::int64_t count = std::min(limit, ndops_array_size(array.get()));
  switch (ndops_array_dtype(array.get())) {
    case NDOPS_UTF8: return stringsOf(array, count);
    case NDOPS_BOOL: return elementsAs<bool>(array, NDOPS_BOOL, count);
    case NDOPS_UINT64: return elementsAs<std::uint64_t>(array, NDOPS_UINT64, count);
    case NDOPS_FLOAT16:
    case NDOPS_BFLOAT16:
    case NDOPS_FLOAT32:
    case NDOPS_FLOAT64: return elementsAs<double>(array, NDOPS_FLOAT64, count);
    default: return elementsAs<std::int64_t>(array, NDOPS_INT64, count);
  }
}

}  // namespace ndops::cli
