#include "tools/arrays.h"

#include <algorithm>
#include <random>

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

Array randomArray(ndops_dtype dtype, const std::vector<std::int64_t>& shape) {
  static std::mt19937 generator;
  const Array values = zeros(NDOPS_FLOAT32, shape);
  std::generate_n(static_cast<float*>(ndops_array_data(values.get())),
                  ndops_array_size(values.get()),
                  [] { return std::uniform_real_distribution<float>()(generator); });
  return converted(values, dtype);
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
