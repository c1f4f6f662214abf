#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace ndops {

/// A file that is written beside its target, and takes that one's place on `commit`. A device, a
/// pipe and "-", the standard output, cannot be replaced, and are written directly.
///
/// A failure is a std::runtime_error with a reason that can follow the file's name.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& path);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& target() const { return target_; }
  bool replacesAFile() const { return !draft_.empty(); }

  void append(std::string_view bytes);

  /// Waits until all is on the disk, so that little can go wrong in `commit`.
  void finish();
  void commit();

 private:
  std::FILE* file();

  std::filesystem::path target_;
  std::filesystem::path draft_;
  std::FILE* file_ = nullptr;
};

}  // namespace ndops
