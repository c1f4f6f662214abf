#include "tools/loading.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string_view>
#include <utility>

#include "formats/npz.h"
#include "formats/safetensors.h"

namespace ndops::cli {
namespace {

/// In pieces, since a pipe has no size to ask for.
std::vector<char> bytesOf(std::FILE* file) {
  constexpr std::size_t kPiece = 1 << 20;

  std::vector<char> bytes;
  while (std::feof(file) == 0) {
    const std::size_t size = bytes.size();
    bytes.resize(size + kPiece);
    bytes.resize(size + std::fread(&bytes[size], 1, kPiece, file));
    if (std::ferror(file) != 0) throw std::runtime_error(std::strerror(errno));
  }
  return bytes;
}

std::vector<char> bytesOfStandardInput() {
  if (isatty(STDIN_FILENO) != 0) throw std::runtime_error("it is a terminal: pipe a file into it");
  return bytesOf(stdin);
}

/// Paths and keys may both hold colons, so the path is the longest start that names a file.
std::pair<std::string, std::optional<std::string>> pathAndKeyOf(const std::string& source) {
  for (std::size_t end = source.size(); end > 0 && end != std::string::npos;
       end = source.rfind(':', end - 1)) {
    const std::string path = source.substr(0, end);
    if (path != "-" && access(path.c_str(), F_OK) != 0) continue;

    return {path, end < source.size() ? std::optional(source.substr(end + 1)) : std::nullopt};
  }
  return {source, std::nullopt};
}

/// Removes the first of the .npy files that follow each other in `stream`, and gives it.
std::vector<char> takeFirstFile(std::vector<char>& stream) {
  const npy::Header header = npy::parseHeader({stream.data(), stream.size()});
  const std::size_t size = std::min(header.dataOffset + header.dataSize, stream.size());

  std::vector<char> first = std::exchange(stream, {stream.begin() + size, stream.end()});
  first.resize(size);
  return first;
}

/// Without a key, the file must hold just one tensor.
npy::Contents tensorIn(std::string_view file, const std::optional<std::string>& key) {
  const safetensors::Contents contents = safetensors::parse(file);
  if (!key && contents.tensors.size() != 1) {
    throw std::runtime_error("it holds " + std::to_string(contents.tensors.size()) +
                             " tensors: name one as FILE:KEY");
  }

  const safetensors::Tensor& tensor = key ? contents.named(*key) : contents.tensors[0];
  std::vector<char> data(tensor.data.begin(), tensor.data.end());
  if (tensor.dtype() == NDOPS_BOOL) {
    for (char& value : data) value = value != 0 ? 1 : 0;
  }
  return {{tensor.dtype(), tensor.shape, false}, std::move(data)};
}

std::vector<std::int64_t> columnMajorStrides(const std::vector<std::int64_t>& shape) {
  std::vector<std::int64_t> strides(shape.size(), 1);
  for (std::size_t k = 1; k < shape.size(); ++k) strides[k] = strides[k - 1] * shape[k - 1];
  return strides;
}

[[noreturn]] void refuse(const std::string& source, const std::runtime_error& error) {
  const std::string name = source == "-" ? "the standard input" : "'" + source + "'";
  throw std::runtime_error("cannot read " + name + ": " + error.what());
}

}  // namespace

bool namesAFile(const std::string& source) {
  return access(pathAndKeyOf(source).first.c_str(), F_OK) == 0;
}

std::vector<char> bytesOfFile(const std::string& path) {
  const Handle<std::FILE, std::fclose> file(std::fopen(path.c_str(), "rb"));
  if (file == nullptr) throw std::runtime_error(std::strerror(errno));
  return bytesOf(file.get());
}

Array Loader::load(const std::string& source) try {
  const auto [path, key] = pathAndKeyOf(source);
  auto [layout, data] = arrayIn(path, key);

  const std::vector<std::int64_t> strides = columnMajorStrides(layout.shape);
  return make<Array>(ndops_array_wrap, buffers_.emplace_back(std::move(data)).data(), layout.dtype,
                     static_cast<int>(layout.shape.size()), layout.shape.data(),
                     layout.isColumnMajor ? strides.data() : nullptr);
} catch (const std::runtime_error& error) {
  refuse(source, error);
}

std::vector<std::string> Loader::keysIn(const std::string& source) try {
  if ((source != "-" && !namesAFile(source)) || pathAndKeyOf(source).second) return {};

  const std::vector<char>& bytes = bytesAt(source);
  const std::string_view file(bytes.data(), bytes.size());
  if (npz::isArchive(file)) return npz::keysIn(file);
  if (!safetensors::isSafetensors(file)) return {};

  const safetensors::Contents contents = safetensors::parse(file);
  std::vector<std::string> keys(contents.tensors.size());
  std::ranges::transform(contents.tensors, keys.begin(), &safetensors::Tensor::name);
  return keys;
} catch (const std::runtime_error& error) {
  refuse(source, error);
}

std::vector<char>& Loader::bytesAt(const std::string& path) {
  if (!kept_.contains(path)) kept_[path] = path == "-" ? bytesOfStandardInput() : bytesOfFile(path);
  return kept_[path];
}

npy::Contents Loader::arrayIn(const std::string& path, const std::optional<std::string>& key) {
  const bool isNew = !kept_.contains(path);
  std::vector<char>& bytes = bytesAt(path);
  const std::string_view file(bytes.data(), bytes.size());
  if (npz::isArchive(file)) return npy::parse(npz::extract(file, key));
  if (safetensors::isSafetensors(file) || path.ends_with(".safetensors"))
    return tensorIn(file, key);
  if (key) throw std::runtime_error("it is not a .npz archive, so it has no keys");
  if (path != "-") return npy::parse(std::move(kept_.extract(path).mapped()));

  if (!isNew && bytes.empty())
    throw std::runtime_error("it has fewer arrays than there are - inputs");
  return npy::parse(takeFirstFile(bytes));
}

}  // namespace ndops::cli
