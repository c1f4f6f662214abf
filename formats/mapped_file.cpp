#include "formats/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace ndops {
namespace {

constexpr std::size_t kLargeFile = 16 << 20;
constexpr std::size_t kLongPart = 16 << 10;

[[noreturn]] void refuseForErrno() {
  throw std::runtime_error(std::generic_category().message(errno));
}

struct Descriptor {
  // Opening a pipe would otherwise wait for its writer.
  explicit Descriptor(const char* path) : number(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (number < 0) refuseForErrno();
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) close(number);
  }

  int number;
};

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
  Descriptor file(path.c_str());
  struct stat status = {};
  if (fstat(file.number, &status) != 0) refuseForErrno();
  if (S_ISDIR(status.st_mode)) throw std::runtime_error("it is a folder");
  if (!S_ISREG(status.st_mode)) throw std::runtime_error("it is not a regular file");
  if (status.st_size == 0) return;

  void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.number, 0);
  if (start == MAP_FAILED) refuseForErrno();
  bytes_ = {static_cast<const char*>(start), static_cast<std::size_t>(status.st_size)};
  if (bytes_.size() >= kLargeFile) descriptor_ = std::exchange(file.number, -1);
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
  if (descriptor_ >= 0) close(descriptor_);
}

void MappedFile::copy(std::string_view part, std::byte* target) const {
  if (descriptor_ < 0) {
    if (!part.empty()) std::memcpy(target, part.data(), part.size());
    if (part.size() > kLongPart) evict();
    return;
  }

  // Reading maps no pages, where touching one may map megabytes around it.
  if (part.size() > kLongPart && !hasEvicted_.exchange(true)) evict();
  for (std::size_t done = 0; done < part.size();) {
    const ssize_t count = pread(descriptor_, target + done, part.size() - done,
                                part.data() - bytes_.data() + static_cast<off_t>(done));
    if (count < 0 && errno != EINTR) refuseForErrno();
    if (count == 0) throw std::runtime_error("it became shorter while it was read");
    done += std::max<ssize_t>(count, 0);
  }
}

void MappedFile::evict() const {
  madvise(const_cast<char*>(bytes_.data()), bytes_.size(), MADV_DONTNEED);
}

}  // namespace ndops
