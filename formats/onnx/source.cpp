#include "formats/onnx/source.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <stdexcept>

namespace ndops::onnx {
namespace {

namespace fs = std::filesystem;

std::optional<std::string_view> valueOf(std::span<const Property> place, std::string_view key) {
  const auto found = std::ranges::find(place, key, &Property::key);
  return found != place.end() ? std::optional(found->value) : std::nullopt;
}

std::size_t numberOf(std::span<const Property> place, const char* key, std::size_t fallback) {
  const std::optional<std::string_view> text = valueOf(place, key);
  if (!text) return fallback;

  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), number);
  if (error != std::errc() || end != text->data() + text->size()) {
    throw std::runtime_error(std::string("its external ") + key + " is not a number");
  }
  return number;
}

bool liesUnder(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

fs::path resolve(const fs::path& model, const std::string& location) {
  const fs::path relative = location;
  if (location.empty() || location.find('\0') != std::string::npos || relative.is_absolute() ||
      std::ranges::count(relative, fs::path("..")) > 0) {
    throw std::runtime_error("it must be a path inside the model's folder");
  }

  const fs::path folder = fs::absolute(model).parent_path();
  std::error_code error;
  fs::path file = fs::canonical(folder / relative, error);
  if (error) throw std::runtime_error(error.message());

  // In Hugging Face's cache, the model and its weights are both links into another folder.
  if (!liesUnder(file, fs::canonical(folder)) &&
      !liesUnder(file, fs::canonical(model).parent_path())) {
    throw std::runtime_error("it is a link that leads out of the model's folder");
  }
  return file;
}

}  // namespace

Source::Source(const fs::path& path) : path_(path) {
  bytes_ = files_.try_emplace("", path).first->second.bytes();
}

const MappedFile& Source::externalFile(const std::string& location) try {
  if (!path_) throw std::runtime_error("a model that is given as bytes gets no files");

  const auto known = files_.find(location);
  if (known != files_.end() && !location.empty()) return known->second;
  return files_.try_emplace(location, resolve(*path_, location)).first->second;
} catch (const std::runtime_error& error) {
  throw std::runtime_error("its external file '" + std::string(location.c_str()) +
                           "' cannot be read: " + error.what());
}

std::string_view Source::externalData(std::span<const Property> place, std::size_t size) {
  const std::string location(valueOf(place, "location").value_or(""));
  const std::string_view file = external_ ? *external_ : externalFile(location).bytes();
  const std::size_t offset = numberOf(place, "offset", 0);

  // Some writers give a length of 0 for one that they leave open.
  if (const std::size_t length = numberOf(place, "length", 0); length != 0 && length != size) {
    throw std::runtime_error("its shape needs " + std::to_string(size) +
                             " bytes, but its external length is " + std::to_string(length));
  }
  if (offset > file.size() || size > file.size() - offset) {
    throw std::runtime_error("its " + std::to_string(size) + " bytes from " +
                             std::to_string(offset) + " on lie past the end of '" + location +
                             "', which has " + std::to_string(file.size()));
  }
  return file.substr(offset, size);
}

void Source::copy(std::string_view part, std::byte* target) const {
  const auto holdsPart = [&](const auto& entry) {
    const std::string_view whole = entry.second.bytes();
    return std::less_equal()(whole.data(), part.data()) &&
           std::less()(part.data(), whole.data() + whole.size());
  };
  const auto file = std::ranges::find_if(files_, holdsPart);
  if (file != files_.end()) return file->second.copy(part, target);
  if (!part.empty()) std::memcpy(target, part.data(), part.size());
}

}  // namespace ndops::onnx
