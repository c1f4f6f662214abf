#include "formats/npz.h"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>

namespace ndops::npz {
namespace {

constexpr std::string_view kSuffix = ".npy";
constexpr std::string_view kEmptyArchive = "PK\x05\x06";

// minizip counts the bytes of one read or write in 32 bits.
constexpr std::size_t kPiece = 1 << 20;

[[noreturn]] void refuse(const std::string& reason) {
  throw std::runtime_error(reason);
}

/// Messages must not pass control characters from a file to a terminal.
std::string inQuotes(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter < ' '; }, '?');
  return "'" + name + "'";
}

/// Memory that minizip uses as a file.
struct MemoryFile {
  /// The integer types of these functions differ between minizip's versions.
  zlib_filefunc64_def functions() {
    zlib_filefunc64_def table = {};
    using Position = decltype(table.ztell64_file(nullptr, nullptr));

    table.opaque = this;
    table.zopen64_file = [](void* self, const void*, int) { return self; };
    table.zclose_file = table.zerror_file = [](void*, void*) { return 0; };
    table.ztell64_file = [](void* self, void*) -> Position { return at(self).position; };
    table.zseek64_file = [](void* self, void*, auto offset, int origin) -> long {
      return at(self).seek(offset, origin) ? 0 : -1;
    };
    table.zread_file = [](void* self, void*, void* bytes, auto count) -> decltype(count) {
      return at(self).read(static_cast<char*>(bytes), count);
    };
    table.zwrite_file = [](void* self, void*, const void* bytes, auto count) -> decltype(count) {
      return at(self).write(static_cast<const char*>(bytes), count);
    };
    return table;
  }

  static MemoryFile& at(void* self) { return *static_cast<MemoryFile*>(self); }

  bool seek(std::size_t offset, int origin) {
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += position;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += contents.size();
    if (offset > contents.size()) return false;

    position = offset;
    return true;
  }

  std::size_t read(char* bytes, std::size_t count) {
    count = contents.copy(bytes, count, position);
    position += count;
    return count;
  }

  std::size_t write(const char* bytes, std::size_t count) try {
    written.resize(std::max(written.size(), position + count));
    std::copy_n(bytes, count, written.data() + position);
    contents = {written.data(), written.size()};
    position += count;
    return count;
  } catch (const std::bad_alloc&) {
    return 0;
  }

  std::string_view contents;
  std::vector<char> written = {};
  std::size_t position = 0;
};

struct Entry {
  std::string name;
  unz_file_info64 info;
  unz64_file_pos position;
};

class Reader {
 public:
  explicit Reader(std::string_view archive) : file_{archive} {
    if (archive.starts_with(kEmptyArchive)) return;

    zlib_filefunc64_def functions = file_.functions();
    zip_.reset(unzOpen2_64("", &functions));
    if (zip_ == nullptr) refuse("it is a zip archive that is truncated or damaged");

    int status = unzGoToFirstFile(zip_.get());
    for (; status == UNZ_OK; status = unzGoToNextFile(zip_.get())) addCurrentEntry();
    if (status != UNZ_END_OF_LIST_OF_FILE) refuse("its list of members is damaged");
  }

  const std::vector<Entry>& entries() const { return entries_; }

  std::vector<char> read(const Entry& entry) {
    const std::string subject = "its member " + inQuotes(entry.name);
    const auto method = entry.info.compression_method;
    if ((entry.info.flag & 1) != 0) refuse(subject + " is encrypted");
    if (method != 0 && method != Z_DEFLATED) {
      refuse(subject + " is compressed, but not with deflate: use numpy.savez_compressed");
    }

    const auto requireWhole = [&](bool isWhole) {
      if (!isWhole) refuse(subject + " is damaged");
    };
    requireWhole(unzGoToFilePos64(zip_.get(), &entry.position) == UNZ_OK &&
                 unzOpenCurrentFile(zip_.get()) == UNZ_OK);

    // In pieces, since the size that a damaged archive claims may be far too large.
    std::vector<char> bytes;
    while (bytes.size() < entry.info.uncompressed_size) {
      const std::size_t size = bytes.size();
      const int count = std::min<std::size_t>(kPiece, entry.info.uncompressed_size - size);
      bytes.resize(size + count);
      requireWhole(unzReadCurrentFile(zip_.get(), &bytes[size], count) == count);
    }

    // This compares the checksum.
    requireWhole(unzCloseCurrentFile(zip_.get()) == UNZ_OK);
    return bytes;
  }

 private:
  void addCurrentEntry() {
    Entry& entry = entries_.emplace_back();
    const auto describe = [&] {
      if (unzGetCurrentFileInfo64(zip_.get(), &entry.info, entry.name.data(), entry.name.size(),
                                  nullptr, 0, nullptr, 0) != UNZ_OK) {
        refuse("its list of members is damaged");
      }
    };

    // The first answer holds the length of the name.
    describe();
    entry.name.resize(entry.info.size_filename);
    describe();
    unzGetFilePos64(zip_.get(), &entry.position);
  }

  MemoryFile file_;
  std::unique_ptr<void, int (*)(unzFile)> zip_ = {nullptr, unzClose};
  std::vector<Entry> entries_;
};

/// Sorted, and each once. Under __MACOSX, Finder adds a namesake of each file that it zips.
std::vector<std::string> keysOf(const std::vector<Entry>& entries) {
  std::vector<std::string> keys;
  for (const Entry& entry : entries) {
    const std::string& name = entry.name;
    if (name.ends_with(kSuffix) && !name.starts_with("__MACOSX/")) {
      keys.push_back(name.substr(0, name.size() - kSuffix.size()));
    }
  }
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  return keys;
}

std::string listOf(const std::vector<std::string>& keys) {
  constexpr std::size_t kMostListed = 20;

  std::string text;
  for (std::size_t k = 0; k < std::min(keys.size(), kMostListed); ++k) {
    text += (k > 0 ? ", " : "") + inQuotes(keys[k]);
  }
  if (keys.size() > kMostListed)
    text += " and " + std::to_string(keys.size() - kMostListed) + " more";
  return text;
}

/// As in NumPy, the last of several members with one name counts.
const Entry* lastNamed(const std::vector<Entry>& entries, const std::string& name) {
  const auto found = std::ranges::find(entries.rbegin(), entries.rend(), name, &Entry::name);
  return found != entries.rend() ? &*found : nullptr;
}

bool add(zipFile zip, const Member& member) {
  constexpr int kMemoryLevel = 8;
  constexpr int kNameIsUtf8 = 1 << 11;
  const std::vector<char>& bytes = member.bytes;
  const bool needsZip64 = bytes.size() > INT32_MAX;

  int status = zipOpenNewFileInZip4_64(
      zip, member.name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr,
      member.isCompressed ? Z_DEFLATED : 0, Z_DEFAULT_COMPRESSION, 0, -MAX_WBITS, kMemoryLevel,
      Z_DEFAULT_STRATEGY, nullptr, 0, 0, kNameIsUtf8, needsZip64 ? 1 : 0);
  for (std::size_t done = 0; status == ZIP_OK && done < bytes.size(); done += kPiece) {
    status = zipWriteInFileInZip(zip, &bytes[done], std::min(kPiece, bytes.size() - done));
  }
  return status == ZIP_OK && zipCloseFileInZip(zip) == ZIP_OK;
}

}  // namespace

bool isArchive(std::string_view file) {
  return file.starts_with("PK\x03\x04") || file.starts_with(kEmptyArchive);
}

std::vector<std::string> keysIn(std::string_view archive) {
  return keysOf(Reader(archive).entries());
}

std::vector<char> extract(std::string_view archive, const std::optional<std::string>& key) {
  Reader reader(archive);
  const std::vector<std::string> keys = keysOf(reader.entries());
  if (keys.empty()) refuse("it is a zip archive with no .npy file in it");
  if (!key && keys.size() > 1) {
    refuse("it holds " + listOf(keys) + ": name one, as in FILE.npz:KEY");
  }

  const std::string wanted = key.value_or(keys[0]);
  const Entry* entry = lastNamed(reader.entries(), memberNameFor(wanted));
  if (entry == nullptr) entry = lastNamed(reader.entries(), wanted);
  if (entry == nullptr) refuse("it has no array " + inQuotes(wanted) + ", only " + listOf(keys));
  return reader.read(*entry);
}

std::vector<Member> unpack(std::string_view archive) {
  if (!isArchive(archive)) refuse("it is not a zip archive");

  Reader reader(archive);
  std::vector<Member> members;
  for (const Entry& entry : reader.entries()) {
    members.push_back({entry.name, reader.read(entry), entry.info.compression_method != 0});
  }
  return members;
}

std::vector<char> pack(const std::vector<Member>& members) {
  for (const Member& member : members) {
    if (member.name.size() > UINT16_MAX) refuse("a key is longer than a zip archive allows");
  }

  MemoryFile file;
  zlib_filefunc64_def functions = file.functions();
  zipFile zip = zipOpen2_64("", APPEND_STATUS_CREATE, nullptr, &functions);

  const bool hasAll =
      std::ranges::all_of(members, [&](const Member& member) { return add(zip, member); });
  if (zipClose(zip, nullptr) != ZIP_OK || !hasAll) refuse("there is no memory for the archive");
  return std::move(file.written);
}

}  // namespace ndops::npz
