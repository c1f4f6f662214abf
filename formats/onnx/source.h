#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "formats/mapped_file.h"
#include "formats/onnx/proto.h"

namespace ndops::onnx {

/// Where a model's bytes come from: its file and the external files beside it, or memory.
class Source {
 public:
  explicit Source(const std::filesystem::path& path);

  /// Borrows the bytes. Such a model gets no external files.
  explicit Source(std::string_view bytes) : bytes_(bytes) {}

  /// The same with bytes that stand for any external file.
  Source(std::string_view bytes, std::string_view external) : bytes_(bytes), external_(external) {}

  std::string_view bytes() const { return bytes_; }

  /// The `size` bytes that a tensor's external_data names.
  std::string_view externalData(std::span<const Property> place, std::size_t size);

  /// Copies a part of any of those, and lets its pages go.
  void copy(std::string_view part, std::byte* target) const;

 private:
  const MappedFile& externalFile(const std::string& location);

  std::string_view bytes_;
  std::optional<std::string_view> external_;
  std::optional<std::filesystem::path> path_;

  /// By location. The model's own is under "".
  std::map<std::string, MappedFile> files_;
};

}  // namespace ndops::onnx
