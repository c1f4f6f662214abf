// Raw memory, mapped files and loose strings, all of which the caller frees.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <memory>
#include <string>
#include <system_error>

#include "abi.h"

namespace sd::libnd4j {
namespace {

constexpr LongType kAlignment = 64;
constexpr LongType kHugePage = LongType{2} << 20;

struct Mapping {
  void* address;
  LongType descriptor;
};

}  // namespace

/// Null if there is no such memory.
LIBND4J_API void* mallocHost(LongType bytes, int /*flags*/) {
  const bool isHuge = bytes >= kHugePage;
  void* block = nullptr;
  if (bytes < 0 || posix_memalign(&block, isHuge ? kHugePage : kAlignment, bytes) != 0) {
    return nullptr;
  }

  // Touching new memory in small pages costs more than most ops that fill it.
  if (isHuge) madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

LIBND4J_API int freeHost(void* block) {
  std::free(block);
  return 1;
}

LIBND4J_API Mapping* mmapFile(Ignored, const char* path, LongType length) {
  return guarded([&] {
    auto mapping = std::make_unique<Mapping>();
    const int descriptor = open(&checked(path, "path"), O_RDWR | O_CLOEXEC);
    require(descriptor >= 0, "{} cannot be opened: {}", path,
            std::generic_category().message(errno));

    // Touching a mapping past the end of its file would end the process.
    struct stat file = {};
    const bool fits = fstat(descriptor, &file) == 0 && length > 0 && length <= file.st_size;
    void* address = fits ? mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                         : MAP_FAILED;
    if (address == MAP_FAILED) {
      close(descriptor);
      fail("{} bytes of {}, which has {}, cannot be mapped", length, path, file.st_size);
    }

    *mapping = {address, descriptor};
    return mapping.release();
  });
}

LIBND4J_API void munmapFile(Ignored, Mapping* mapping, LongType length) {
  if (mapping == nullptr) return;

  munmap(mapping->address, length);
  close(static_cast<int>(mapping->descriptor));
  delete mapping;
}

LIBND4J_API void* pointerForAddress(LongType address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

LIBND4J_API void deleteCharArray(const char* array) {
  delete[] array;
}

LIBND4J_API void deleteIntArray(const int* array) {
  delete[] array;
}

LIBND4J_API void deleteLongArray(const LongType* array) {
  delete[] array;
}

LIBND4J_API void deletePointerArray(void* const* array) {
  delete[] array;
}

LIBND4J_API std::string* createUtf8String(Ignored, const char* text, int length) {
  return guarded([&] {
    require(length >= 0, "a string cannot have {} bytes", length);
    return new std::string(&checked(text, "text"), length);
  });
}

LIBND4J_API LongType getUtf8StringLength(Ignored, const std::string* text) {
  return guarded([&]() -> LongType { return std::ssize(checked(text, "string")); });
}

LIBND4J_API char* getUtf8StringBuffer(Ignored, std::string* text) {
  return guarded([&] { return checked(text, "string").data(); });
}

LIBND4J_API void deleteUtf8String(Ignored, std::string* text) {
  delete text;
}

}  // namespace sd::libnd4j
