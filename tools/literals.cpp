#include "tools/literals.h"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "bindings/common/conversion.h"

namespace ndops::cli {
namespace {

using Json = nlohmann::json;

/// Unlike JSON, it reads .5, +1, inf and nan too. Null for what is no number or bool.
Json scalarIn(const std::string& text) {
  if (text == "true" || text == "True") return true;
  if (text == "false" || text == "False") return false;
  if (const auto value = numberIn<std::int64_t>(text)) return *value;
  if (const auto value = numberIn<std::uint64_t>(text)) return *value;
  if (const auto value = numberIn<double>(text)) return *value;
  return nullptr;
}

Json listIn(const std::string& text) {
  Json list = Json::parse(text, nullptr, false);
  if (list.is_discarded()) throw std::runtime_error("it is not a list such as [[1,2.5],[3,4]]");
  return list;
}

std::vector<std::int64_t> extentsOfFirstRows(const Json& value) {
  std::vector<std::int64_t> shape;
  for (const Json* row = &value; row->is_array(); row = &row->front()) {
    shape.push_back(std::ssize(*row));
    if (row->empty()) break;
  }
  if (shape.size() > NDOPS_MAX_RANK) throw std::runtime_error("it is nested too deeply");
  return shape;
}

void flatten(const Json& value, std::span<const std::int64_t> shape, std::vector<Json>& elements) {
  if (shape.empty() ? value.is_array() : !value.is_array() || std::ssize(value) != shape[0]) {
    throw std::runtime_error("its rows differ in length");
  }

  if (!shape.empty()) {
    for (const Json& row : value) flatten(row, shape.subspan(1), elements);
  } else if (value.is_number() || value.is_boolean()) {
    elements.push_back(value);
  } else {
    throw std::runtime_error("it holds something other than numbers");
  }
}

template <class T>
Array arrayOf(ndops_dtype dtype, const std::vector<std::int64_t>& shape,
              const std::vector<Json>& elements) {
  Array array = zeros(dtype, shape);
  std::ranges::transform(elements, static_cast<T*>(ndops_array_data(array.get())),
                         [](const Json& element) {
                           return element.is_boolean() ? T(element.get<bool>()) : element.get<T>();
                         });
  return array;
}

}  // namespace

bool isLiteral(const std::string& text) {
  if (!text.starts_with('[') && scalarIn(text).is_null()) return false;

  std::error_code ignored;
  const auto status = std::filesystem::status(text, ignored);
  return !std::filesystem::exists(status) || std::filesystem::is_directory(status);
}

Array literalArray(const std::string& text) try {
  const Json value = text.starts_with('[') ? listIn(text) : scalarIn(text);
  const std::vector<std::int64_t> shape = extentsOfFirstRows(value);
  std::vector<Json> elements;
  flatten(value, shape, elements);

  const auto any = [&](const auto& test) { return std::ranges::any_of(elements, test); };
  const bool hasNegative = any([](const Json& e) { return e.is_number() && e.get<double>() < 0; });
  const bool exceedsInt64 = any(
      [](const Json& e) { return e.is_number_unsigned() && e.get<std::uint64_t>() > INT64_MAX; });

  if (any(&Json::is_number_float) || (exceedsInt64 && hasNegative)) {
    return arrayOf<double>(NDOPS_FLOAT64, shape, elements);
  }
  if (exceedsInt64) return arrayOf<std::uint64_t>(NDOPS_UINT64, shape, elements);
  if (elements.empty() || any(&Json::is_number)) {
    return arrayOf<std::int64_t>(NDOPS_INT64, shape, elements);
  }
  return arrayOf<bool>(NDOPS_BOOL, shape, elements);
} catch (const std::runtime_error& error) {
  throw std::runtime_error("cannot read '" + text + "': " + error.what());
}

}  // namespace ndops::cli
