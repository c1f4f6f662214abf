#pragma once

#include <filesystem>
#include <initializer_list>
#include <span>

namespace ndops::cli {

/// A file that is written beside its target, and takes that one's place on `commit`. A device, a
/// pipe and "-", the standard output, cannot be replaced, and are written directly.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& path);
  Draft(const Draft&) = delete;
  ~Draft();

  const std::filesystem::path& target() const { return target_; }
  bool replacesAFile() const { return !draft_.empty(); }

  /// Takes the whole contents.
  void write(std::initializer_list<std::span<const char>> pieces) const;
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path draft_;
};

}  // namespace ndops::cli
