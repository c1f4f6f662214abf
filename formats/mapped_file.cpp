#include "formats/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

namespace ndops {
namespace {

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
  ~Descriptor() { close(number); }

  int number;
};

}  // namespace

MappedFile::MappedFile(const std::filesystem::path& path) {
  const Descriptor file(path.c_str());
  struct stat status = {};
  if (fstat(file.number, &status) != 0) refuseForErrno();
  if (S_ISDIR(status.st_mode)) throw std::runtime_error("it is a folder");
  if (!S_ISREG(status.st_mode)) throw std::runtime_error("it is not a regular file");
  if (status.st_size == 0) return;

  void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file.number, 0);
  if (start == MAP_FAILED) refuseForErrno();
  bytes_ = {static_cast<const char*>(start), static_cast<std::size_t>(status.st_size)};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

void MappedFile::copy(std::string_view part, std::byte* target) const {
  constexpr std::size_t kPiece = 4 << 20;
  for (std::size_t done = 0; done < part.size(); done += kPiece) {
    const std::string_view piece = part.substr(done, kPiece);
    std::memcpy(target + done, piece.data(), piece.size());
    evict(piece);
  }
}

void MappedFile::evict(std::string_view part) const {
  constexpr std::size_t kLeastWorthwhile = 64 << 10;
  if (part.size() < kLeastWorthwhile) return;

  const std::size_t lead = (part.data() - bytes_.data()) % sysconf(_SC_PAGESIZE);
  madvise(const_cast<char*>(part.data() - lead), part.size() + lead, MADV_DONTNEED);
}

}  // namespace ndops
