#include "formats/draft.h"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace ndops {
namespace {

namespace fs = std::filesystem;

void requireSuccess(bool succeeded) {
  if (!succeeded) throw std::runtime_error(std::generic_category().message(errno));
}

}  // namespace

Draft::Draft(const fs::path& path) : target_(path) {
  if (path.native().find('\0') != std::string::npos) {
    throw std::runtime_error("the name has a null character");
  }
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) return;

  requireSuccess(!fs::exists(path) || access(path.c_str(), W_OK) == 0);
  target_ = fs::weakly_canonical(fs::absolute(path));

  // Not the process's id: in a container, one that was killed while writing had the same.
  draft_ = target_.parent_path() / (".ndops-" + std::to_string(std::random_device()()));
}

Draft::~Draft() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

std::FILE* Draft::file() {
  if (file_ != nullptr) return file_;

  if (replacesAFile()) {
    file_ = std::fopen(draft_.c_str(), "wbxe");
  } else {
    file_ = target_ == "-" ? stdout : std::fopen(target_.c_str(), "wbe");
  }
  requireSuccess(file_ != nullptr);

  if (replacesAFile() && fs::exists(target_)) {
    fs::permissions(draft_, fs::status(target_).permissions());
  }
  return file_;
}

void Draft::append(std::string_view bytes) {
  requireSuccess(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file()) == 1);
}

void Draft::finish() {
  requireSuccess(std::fflush(file()) == 0);
  requireSuccess(!replacesAFile() || fsync(fileno(file_)) == 0);
  if (file_ != stdout) requireSuccess(std::fclose(std::exchange(file_, nullptr)) == 0);
}

void Draft::commit() {
  if (replacesAFile()) fs::rename(draft_, target_);
  draft_.clear();
}

}  // namespace ndops
