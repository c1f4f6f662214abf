#include "tools/saving.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <optional>
#include <set>

#include "bindings/common/conversion.h"
#include "formats/npy.h"
#include "formats/npz.h"
#include "tools/draft.h"
#include "tools/loading.h"

namespace ndops::cli {
namespace {

namespace fs = std::filesystem;

std::string lowerCase(std::string text) {
  for (char& letter : text) letter = std::tolower(static_cast<unsigned char>(letter));
  return text;
}

struct Destination {
  explicit Destination(const std::string& text) : path(text) {
    constexpr std::string_view kBeforeKey = ".npz:";
    if (const std::size_t at = lowerCase(text).find(kBeforeKey); at != std::string::npos) {
      path = text.substr(0, at + kBeforeKey.size() - 1);
      key = text.substr(at + kBeforeKey.size());
    }
  }

  bool isArchive() const { return lowerCase(path).ends_with(".npz"); }

  std::string path;
  std::optional<std::string> key;
};

/// An array as the two parts of a .npy file.
struct NpyFile {
  explicit NpyFile(const Array& array)
      : header(npy::headerFor({ndops_array_dtype(array.get()), extentsOf(array), false})),
        dense(converted(array, ndops_array_dtype(array.get()))) {}

  std::span<const char> data() const {
    return {static_cast<const char*>(ndops_array_data(dense.get())),
            ndops_array_size(dense.get()) * ndops_dtype_size(ndops_array_dtype(dense.get()))};
  }

  std::vector<char> bytes() const {
    std::vector<char> all(header.begin(), header.end());
    all.insert(all.end(), data().begin(), data().end());
    return all;
  }

  std::string header;
  Array dense;
};

/// A file to write, with its one output or, for an archive, its several.
struct File {
  explicit File(const Destination& first)
      : path(first.path), isArchive(first.isArchive()), draft(first.path) {}

  std::string path;
  bool isArchive;
  Draft draft;
  std::vector<const Output*> outputs;
};

/// A key names one array of an archive, so the others stay.
std::vector<npz::Member> membersThatStay(const File& file) {
  const auto hasKey = [](const Output* output) {
    return Destination(output->file).key.has_value();
  };
  if (std::ranges::none_of(file.outputs, hasKey) || !fs::is_regular_file(file.path)) return {};

  const std::vector<char> archive = bytesOfFile(file.path);
  if (archive.empty()) return {};
  return npz::unpack({archive.data(), archive.size()});
}

void writeArchive(const File& file, bool compress) {
  std::vector<npz::Member> members = membersThatStay(file);
  std::set<std::string> keys;
  for (const Output* output : file.outputs) {
    const std::string key = Destination(output->file).key.value_or(output->name);
    if (!keys.insert(key).second) {
      throw std::runtime_error("two outputs have the key '" + key + "': give each its own");
    }

    const std::string name = npz::memberNameFor(key);
    std::erase_if(members, [&](const npz::Member& member) { return member.name == name; });
    members.push_back({name, NpyFile(output->array).bytes(), compress});
  }
  file.draft.write({npz::pack(members)});
}

void write(const File& file, bool compress) {
  if (file.isArchive) return writeArchive(file, compress);

  const NpyFile contents(file.outputs[0]->array);
  file.draft.write({contents.header, contents.data()});
}

void addOutput(const Output& output, std::deque<File>& files) {
  File& added = files.emplace_back(Destination(output.file));
  File& first = *std::ranges::find(files, added.draft.target(),
                                   [](const File& file) { return file.draft.target(); });
  if (&first != &added && first.isArchive && added.isArchive) {
    files.pop_back();
    first.outputs.push_back(&output);
    return;
  }

  if (&first != &added && added.draft.replacesAFile()) {
    throw std::runtime_error("it is named for two outputs");
  }
  added.outputs.push_back(&output);
}

/// Runs `step`, and puts the file's name in front of its error.
template <class Step>
void writing(const std::string& path, const Step& step) try {
  step();
} catch (const std::runtime_error& error) {
  const std::string name = path == "-" ? "to the standard output" : "'" + path + "'";
  throw std::runtime_error("cannot write " + name + ": " + error.what());
}

void checkDestination(const std::string& destination) {
  writing(destination, [&] {
    if (destination.empty()) throw std::runtime_error("the name is empty");
    if (destination == "-" && isatty(STDOUT_FILENO) != 0) {
      throw std::runtime_error("it is a terminal: leave out -o to see the values");
    }

    const Destination parts(destination);
    if (parts.key == "") throw std::runtime_error("the key is empty");

    const std::string extension = fs::path(parts.path).extension();
    if (!extension.empty() && lowerCase(extension) != ".npy" && !parts.isArchive()) {
      throw std::runtime_error("ndops writes .npy and .npz files, not " + extension +
                               "; for text, leave out -o or use --json");
    }
  });
}

bool isInArchive(const std::string& destination) {
  return Destination(destination).isArchive();
}

}  // namespace

void checkDestinations(const Request& request) {
  for (const std::string& destination : request.outputs) checkDestination(destination);

  if (request.json && std::ranges::count(request.outputs, "-") > 0) {
    throw std::invalid_argument("--json and -o - cannot share the standard output");
  }
  if (request.compress && std::ranges::none_of(request.outputs, isInArchive)) {
    throw std::invalid_argument("--compress needs an output that is a .npz file");
  }
}

bool shareOut(const std::vector<std::string>& destinations, std::vector<Output>& outputs) {
  if (destinations.empty()) return true;

  const Destination first(destinations[0]);
  const bool isWholeArchive = destinations.size() == 1 && first.isArchive() && !first.key;
  if (!isWholeArchive && destinations.size() != outputs.size()) return false;

  for (std::size_t k = 0; k < outputs.size(); ++k) {
    outputs[k].file = destinations[isWholeArchive ? 0 : k];
  }
  return true;
}

void saveAll(const std::vector<Output>& outputs, bool compress) {
  std::deque<File> files;
  for (const Output& output : outputs) {
    if (!output.file.empty()) writing(output.file, [&] { addOutput(output, files); });
  }

  // What goes into a pipe cannot be taken back, so it waits for the files.
  for (const bool isReplaced : {true, false}) {
    for (const File& file : files) {
      if (file.draft.replacesAFile() != isReplaced) continue;
      writing(file.path, [&] { write(file, compress); });
    }
  }
  for (File& file : files) file.draft.commit();
}

}  // namespace ndops::cli
