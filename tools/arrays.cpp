#include "tools/arrays.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <random>

#include "tools/npy/npy.h"

namespace ndops::cli {
namespace {

/// In pieces, since a pipe has no size to ask for.
std::vector<char> bytesOf(const std::string& path) {
  constexpr std::size_t kPiece = 1 << 20;
  const Handle<std::FILE, std::fclose> file(std::fopen(path.c_str(), "rb"));
  if (file == nullptr) throw std::runtime_error(std::strerror(errno));

  std::vector<char> bytes;
  while (std::feof(file.get()) == 0) {
    const std::size_t size = bytes.size();
    bytes.resize(size + kPiece);
    bytes.resize(size + std::fread(&bytes[size], 1, kPiece, file.get()));
    if (std::ferror(file.get()) != 0) throw std::runtime_error(std::strerror(errno));
  }
  return bytes;
}

std::vector<std::int64_t> columnMajorStrides(const std::vector<std::int64_t>& shape) {
  std::vector<std::int64_t> strides(shape.size(), 1);
  for (std::size_t k = 1; k < shape.size(); ++k) strides[k] = strides[k - 1] * shape[k - 1];
  return strides;
}

Array zeros(ndops_dtype dtype, const std::vector<std::int64_t>& shape) {
  return make<Array>(ndops_array_new, dtype, static_cast<int>(shape.size()), shape.data());
}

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

Array Loader::load(const std::string& path) try {
  auto [layout, data] = npy::parse(bytesOf(path));
  const std::vector<std::int64_t> strides = columnMajorStrides(layout.shape);
  return make<Array>(ndops_array_wrap, buffers_.emplace_back(std::move(data)).data(), layout.dtype,
                     static_cast<int>(layout.shape.size()), layout.shape.data(),
                     layout.isColumnMajor ? strides.data() : nullptr);
} catch (const std::runtime_error& error) {
  throw std::runtime_error("cannot read '" + path + "': " + error.what());
}

Array randomArray(ndops_dtype dtype, const std::vector<std::int64_t>& shape) {
  static std::mt19937 generator;
  const Array values = zeros(NDOPS_FLOAT32, shape);
  std::generate_n(static_cast<float*>(ndops_array_data(values.get())),
                  ndops_array_size(values.get()),
                  [] { return std::uniform_real_distribution<float>()(generator); });
  return converted(values, dtype);
}

Array converted(const Array& array, ndops_dtype dtype) {
  Array copy = zeros(dtype, extentsOf(array));
  if (ndops_array_size(copy.get()) == 0) return copy;

  ndops_array* const operands[] = {array.get(), copy.get()};
  ndops_arguments arguments = {};
  arguments.inputs = &operands[0];
  arguments.outputs = &operands[1];
  arguments.dtypes = &dtype;
  arguments.input_count = arguments.output_count = arguments.dtype_count = 1;
  check(ndops_call_run(make<Call>(ndops_call_new, "cast").get(), &arguments));
  return copy;
}

std::vector<std::int64_t> extentsOf(const Array& array) {
  const auto shape = shapeOf(array.get());
  if (shape.empty() && ndops_array_size(array.get()) == 0) return std::vector<std::int64_t>(1);
  return {shape.begin(), shape.end()};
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
