#include "tools/saving.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>
#include <filesystem>
#include <set>

#include "tools/arrays.h"
#include "tools/npy/npy.h"

namespace ndops::cli {
namespace {

namespace fs = std::filesystem;

void requireSuccess(bool succeeded) {
  if (!succeeded) throw std::runtime_error(std::strerror(errno));
}

/// A file that is written beside its target, and takes that one's place on `commit`. A device or a
/// pipe cannot be replaced, and is written directly.
class Draft {
 public:
  explicit Draft(const fs::path& path) : target_(path) {
    if (fs::exists(path) && !fs::is_regular_file(path)) return;

    requireSuccess(!fs::exists(path) || access(path.c_str(), W_OK) == 0);
    target_ = fs::weakly_canonical(fs::absolute(path));
    static int count = 0;
    draft_ = target_.parent_path() /
             (".ndops-" + std::to_string(getpid()) + "-" + std::to_string(count++));
  }

  Draft(const Draft&) = delete;

  ~Draft() {
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  const fs::path& target() const { return target_; }

  void write(const Array& array) const {
    const ndops_dtype dtype = ndops_array_dtype(array.get());
    const std::string header = npy::headerFor({dtype, extentsOf(array), false});
    const Array dense = converted(array, dtype);
    const std::size_t size = ndops_array_size(dense.get()) * ndops_dtype_size(dtype);

    const Handle<std::FILE, std::fclose> file(draft_.empty() ? std::fopen(target_.c_str(), "wb")
                                                             : std::fopen(draft_.c_str(), "wbx"));
    const auto put = [&](const void* bytes, std::size_t count) {
      return count == 0 || std::fwrite(bytes, count, 1, file.get()) == 1;
    };
    requireSuccess(file != nullptr && put(header.data(), header.size()) &&
                   put(ndops_array_data(dense.get()), size) && std::fflush(file.get()) == 0);
    if (draft_.empty()) return;

    requireSuccess(fsync(fileno(file.get())) == 0);
    if (fs::exists(target_)) fs::permissions(draft_, fs::status(target_).permissions());
  }

  void commit() {
    if (!draft_.empty()) fs::rename(draft_, target_);
    draft_.clear();
  }

  bool replacesAFile() const { return !draft_.empty(); }

 private:
  fs::path target_;
  fs::path draft_;
};

}  // namespace

void saveAll(const std::vector<Array>& arrays, const std::vector<std::string>& paths) {
  std::deque<Draft> drafts;
  std::set<fs::path> targets;

  for (std::size_t k = 0; k < paths.size(); ++k) {
    try {
      const Draft& draft = drafts.emplace_back(paths[k]);
      if (draft.replacesAFile() && !targets.insert(draft.target()).second) {
        throw std::runtime_error("it is named for two outputs");
      }
      draft.write(arrays[k]);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("cannot write '" + paths[k] + "': " + error.what());
    }
  }
  for (Draft& draft : drafts) draft.commit();
}

}  // namespace ndops::cli
