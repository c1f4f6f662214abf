#include "tools/draft.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "bindings/common/handles.h"

namespace ndops::cli {
namespace {

namespace fs = std::filesystem;

void requireSuccess(bool succeeded) {
  if (!succeeded) throw std::runtime_error(std::strerror(errno));
}

void put(std::initializer_list<std::span<const char>> pieces, std::FILE* file) {
  requireSuccess(file != nullptr);
  for (const std::span<const char> piece : pieces) {
    requireSuccess(piece.empty() || std::fwrite(piece.data(), piece.size(), 1, file) == 1);
  }
  requireSuccess(std::fflush(file) == 0);
}

}  // namespace

Draft::Draft(const fs::path& path) : target_(path) {
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) return;

  requireSuccess(!fs::exists(path) || access(path.c_str(), W_OK) == 0);
  target_ = fs::weakly_canonical(fs::absolute(path));
  static int count = 0;
  draft_ = target_.parent_path() /
           (".ndops-" + std::to_string(getpid()) + "-" + std::to_string(count++));
}

Draft::~Draft() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void Draft::write(std::initializer_list<std::span<const char>> pieces) const {
  if (target_ == "-") return put(pieces, stdout);

  const Handle<std::FILE, std::fclose> file(draft_.empty() ? std::fopen(target_.c_str(), "wb")
                                                           : std::fopen(draft_.c_str(), "wbx"));
  put(pieces, file.get());
  if (draft_.empty()) return;

  requireSuccess(fsync(fileno(file.get())) == 0);
  if (fs::exists(target_)) fs::permissions(draft_, fs::status(target_).permissions());
}

void Draft::commit() {
  if (!draft_.empty()) fs::rename(draft_, target_);
  draft_.clear();
}

}  // namespace ndops::cli
