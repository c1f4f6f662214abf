#pragma once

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

  /// Copies a part, and takes its pages out of the process's resident memory.
  void copy(std::string_view part, std::byte* target) const;

 private:
  void evict(std::string_view part) const;

  std::string_view bytes_;
};

}  // namespace ndops
