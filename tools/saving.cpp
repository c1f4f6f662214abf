#include "tools/saving.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <optional>

#include "bindings/common/conversion.h"
#include "formats/draft.h"
#include "formats/npy.h"
#include "formats/npz.h"
#include "formats/safetensors.h"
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
    for (const std::string_view beforeKey : {".npz:", ".safetensors:"}) {
      if (const std::size_t at = lowerCase(path).find(beforeKey); at != std::string::npos) {
        path = text.substr(0, at + beforeKey.size() - 1);
        key = text.substr(at + beforeKey.size());
      }
    }
  }

  bool isNpz() const { return lowerCase(path).ends_with(".npz"); }
  bool isArchive() const { return isNpz() || lowerCase(path).ends_with(".safetensors"); }

  std::string path;
  std::optional<std::string> key;
};

/// An array's elements in row-major order.
struct Dense {
  explicit Dense(const Array& source)
      : dtype(ndops_array_dtype(source.get())), array(converted(source, dtype)) {}

  std::string_view data() const {
    return {static_cast<const char*>(ndops_array_data(array.get())),
            ndops_array_size(array.get()) * ndops_dtype_size(dtype)};
  }

  std::string npyHeader() const { return npy::headerFor({dtype, extentsOf(array), false}); }

  std::vector<char> npyFile() const {
    const std::string header = npyHeader();
    std::vector<char> all(header.begin(), header.end());
    all.insert(all.end(), data().begin(), data().end());
    return all;
  }

  ndops_dtype dtype;
  Array array;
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

/// A key names one array of an archive, so the others stay. Empty if none do.
std::vector<char> archiveThatStays(const File& file) {
  const auto hasKey = [](const Output* output) {
    return Destination(output->file).key.has_value();
  };
  if (std::ranges::none_of(file.outputs, hasKey) || !fs::is_regular_file(file.path)) return {};
  return bytesOfFile(file.path);
}

std::vector<std::string> keysOf(const File& file) {
  std::vector<std::string> keys;
  for (const Output* output : file.outputs) {
    const std::string key = Destination(output->file).key.value_or(output->name);
    if (std::ranges::count(keys, key) > 0) {
      throw std::runtime_error("two outputs have the key '" + key + "': give each its own");
    }
    keys.push_back(key);
  }
  return keys;
}

void writeNpz(File& file, bool compress) {
  std::vector<npz::Member> members;
  if (const std::vector<char> old = archiveThatStays(file); !old.empty()) {
    members = npz::unpack({old.data(), old.size()});
  }

  const std::vector<std::string> keys = keysOf(file);
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const std::string name = npz::memberNameFor(keys[k]);
    std::erase_if(members, [&](const npz::Member& member) { return member.name == name; });
    members.push_back({name, Dense(file.outputs[k]->array).npyFile(), compress});
  }
  const std::vector<char> archive = npz::pack(members);
  file.draft.append({archive.data(), archive.size()});
}

void writeSafetensors(File& file) {
  const std::vector<char> old = archiveThatStays(file);
  safetensors::Contents contents;
  if (!old.empty()) contents = safetensors::parse({old.data(), old.size()});

  const std::vector<std::string> keys = keysOf(file);
  std::deque<Dense> arrays;
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const Dense& dense = arrays.emplace_back(file.outputs[k]->array);
    std::erase_if(contents.tensors, [&](const auto& tensor) { return tensor.name == keys[k]; });
    contents.tensors.push_back(safetensors::tensorOf(keys[k], dense.dtype, extentsOf(dense.array)));
    contents.tensors.back().data = dense.data();
  }

  const safetensors::Header header = safetensors::headerFor(contents);
  file.draft.append(header.bytes);
  for (const std::size_t k : header.order) file.draft.append(contents.tensors[k].data);
}

void write(File& file, bool compress) {
  if (Destination(file.path).isNpz()) {
    writeNpz(file, compress);
  } else if (file.isArchive) {
    writeSafetensors(file);
  } else {
    const Dense dense(file.outputs[0]->array);
    file.draft.append(dense.npyHeader());
    file.draft.append(dense.data());
  }
  file.draft.finish();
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
      throw std::runtime_error("ndops writes .npy, .npz and .safetensors files, not " + extension +
                               "; for text, leave out -o or use --json");
    }
  });
}

bool isInNpz(const std::string& destination) {
  return Destination(destination).isNpz();
}

}  // namespace

void checkDestinations(const Request& request) {
  for (const std::string& destination : request.outputs) checkDestination(destination);

  if (request.json && std::ranges::count(request.outputs, "-") > 0) {
    throw std::invalid_argument("--json and -o - cannot share the standard output");
  }
  if (request.compress && std::ranges::none_of(request.outputs, isInNpz)) {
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
    for (File& file : files) {
      if (file.draft.replacesAFile() != isReplaced) continue;
      writing(file.path, [&] { write(file, compress); });
    }
  }
  for (File& file : files) file.draft.commit();
}

}  // namespace ndops::cli
