#pragma once

#include <atomic>
#include <filesystem>
#include <string_view>

namespace ndops {

/// A regular file, mapped for reading. Keep it only while loading: whoever truncates the file
/// meanwhile makes its pages fault.
class MappedFile {
 public:
  /// Throws a std::runtime_error with a reason that can follow the file's name.
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return bytes_; }

  /// Copies a part, leaving none of a long one in the process's resident memory. Any number of
  /// threads may do so at once.
  void copy(std::string_view part, std::byte* target) const;

 private:
  void evict() const;

  std::string_view bytes_;

  /// Only of a large file, since a model may have a file for each tensor.
  int descriptor_ = -1;
  mutable std::atomic<bool> hasEvicted_ = false;
};

}  // namespace ndops
