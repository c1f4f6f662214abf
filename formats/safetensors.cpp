#include "formats/safetensors.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <stdexcept>

namespace ndops::safetensors {
namespace {

using Json = nlohmann::json;
using Numbers = std::vector<std::int64_t>;
using std::to_string;

static_assert(std::endian::native == std::endian::little, "the data are copied as they are");

constexpr std::size_t kPreambleSize = sizeof(std::uint64_t);
constexpr std::string_view kMetadataKey = "__metadata__";

/// The format's own limit.
constexpr std::uint64_t kMostHeaderBytes = 100'000'000;

struct Element {
  std::string_view type;
  ndops_dtype dtype;
  int width;
};

constexpr Element kElements[] = {
    {"BOOL", NDOPS_BOOL, 1},   {"F16", NDOPS_FLOAT16, 2}, {"BF16", NDOPS_BFLOAT16, 2},
    {"F32", NDOPS_FLOAT32, 4}, {"F64", NDOPS_FLOAT64, 8}, {"I8", NDOPS_INT8, 1},
    {"I16", NDOPS_INT16, 2},   {"I32", NDOPS_INT32, 4},   {"I64", NDOPS_INT64, 8},
    {"U8", NDOPS_UINT8, 1},    {"U16", NDOPS_UINT16, 2},  {"U32", NDOPS_UINT32, 4},
    {"U64", NDOPS_UINT64, 8},
};

[[noreturn]] void refuse(const std::string& reason) {
  throw std::runtime_error(reason);
}

[[noreturn]] void refuse(const Tensor& tensor, const std::string& reason) {
  refuse("the tensor '" + tensor.name + "' " + reason);
}

const Element* findElement(std::string_view type) {
  const auto* found = std::ranges::find(kElements, type, &Element::type);
  return found != std::end(kElements) ? found : nullptr;
}

const Element& elementOf(const Tensor& tensor) {
  const Element* element = findElement(tensor.type);
  if (element == nullptr) refuse(tensor, "has the dtype " + tensor.type + ", which ndops lacks");
  return *element;
}

std::int64_t byteCount(const Tensor& tensor) {
  // An empty tensor's other axes count too, since its strides are made of them.
  std::int64_t count = elementOf(tensor).width;
  for (const std::int64_t extent : tensor.shape) {
    if (extent > 0 && __builtin_mul_overflow(count, extent, &count)) {
      refuse(tensor, "has too large a shape");
    }
  }
  return std::ranges::count(tensor.shape, 0) > 0 ? 0 : count;
}

void requireDistinctNames(const Contents& contents) {
  std::set<std::string_view> names;
  for (const Tensor& tensor : contents.tensors) {
    if (!names.insert(tensor.name).second) refuse(tensor, "is there twice");
  }

  names.clear();
  for (const auto& [key, value] : contents.metadata) {
    if (!names.insert(key).second) refuse("its metadata have the key '" + key + "' twice");
  }
}

struct Entry {
  std::string name;
  std::optional<std::string> type = {};
  std::optional<Numbers> shape = {};
  std::optional<Numbers> offsets = {};
};

/// Takes the header from the JSON parser as it goes, so that no nesting or length costs memory that
/// the result does not need. Depth 1 is inside the header, 2 inside an entry, and 3 inside a list.
/// An entry's unknown fields are skipped.
class HeaderReader final : public nlohmann::json_sax<Json> {
 public:
  bool start_object(std::size_t) override {
    if (depth_ == 1 && name_ != kMetadataKey) entries.push_back({name_});
    if (depth_ > 1) skip();
    return ++depth_ > 0;
  }

  bool start_array(std::size_t) override {
    if (depth_ == 2 && list() != nullptr) {
      list()->emplace();
    } else {
      skip();
    }
    return ++depth_ > 0;
  }

  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }

  bool key(std::string& text) override {
    if (depth_ == 1) name_ = text;
    if (depth_ <= 2) field_ = text;
    return true;
  }

  bool string(std::string& text) override {
    if (depth_ == 2 && name_ == kMetadataKey) {
      metadata.emplace_back(field_, text);
    } else if (depth_ == 2 && field_ == "dtype") {
      entries.back().type = text;
    } else {
      skip();
    }
    return true;
  }

  bool number_unsigned(std::uint64_t number) override {
    if (depth_ != 3 || list() == nullptr || number > INT64_MAX) return skip();

    Numbers& numbers = list()->value();
    if (numbers.size() == NDOPS_MAX_RANK) {
      refuse("'" + field_ + "' of '" + name_ + "' has more than " + to_string(NDOPS_MAX_RANK) +
             " numbers");
    }
    numbers.push_back(static_cast<std::int64_t>(number));
    return true;
  }

  bool null() override { return (depth_ == 1 && name_ == kMetadataKey) || skip(); }
  bool boolean(bool) override { return skip(); }
  bool number_integer(std::int64_t) override { return skip(); }
  bool number_float(double, const std::string&) override { return skip(); }
  bool binary(binary_t&) override { return skip(); }

  bool parse_error(std::size_t position, const std::string&, const Json::exception&) override {
    refuse("its header is not valid JSON, at byte " + to_string(position));
  }

  std::vector<Entry> entries;
  Metadata metadata;

 private:
  /// Null unless the field is one of an entry's two lists.
  std::optional<Numbers>* list() {
    if (name_ == kMetadataKey) return nullptr;
    if (field_ == "shape") return &entries.back().shape;
    return field_ == "data_offsets" ? &entries.back().offsets : nullptr;
  }

  /// For a value that is of no use, which is an error unless its field is unknown.
  bool skip() {
    constexpr int kMostDepth = 32;
    if (depth_ >= kMostDepth) refuse("its header is nested too deeply");
    if (depth_ < 2) refuse("its header is damaged: '" + name_ + "' is not an object");
    if (name_ == kMetadataKey) refuse("its metadata '" + field_ + "' is not a text");
    if (field_ == "dtype" || list() != nullptr) {
      refuse("its header is damaged: '" + field_ + "' of '" + name_ + "' has a wrong value");
    }
    return true;
  }

  int depth_ = 0;
  std::string name_;
  std::string field_;
};

/// Removes the header and its length from `file`, and gives the header.
std::string_view takeHeader(std::string_view& file) {
  if (file.empty()) refuse("it is empty");
  if (!isSafetensors(file)) {
    if (file.starts_with("version https://git-lfs")) {
      refuse("it is a Git LFS pointer: fetch the file itself");
    }
    if (file.starts_with("PK\3\4")) refuse("it is a zip archive, such as a PyTorch checkpoint");
    if (file.starts_with("\x1f\x8b")) refuse("it is compressed with gzip: unpack it first");
    refuse("it is not a safetensors file");
  }

  std::uint64_t size = 0;
  std::memcpy(&size, file.data(), kPreambleSize);
  if (size > kMostHeaderBytes) {
    refuse("its header has " + to_string(size) + " bytes, and the limit is " +
           to_string(kMostHeaderBytes));
  }
  if (size > file.size() - kPreambleSize) refuse("it is truncated inside its header");

  const std::string_view header = file.substr(kPreambleSize, size);
  file.remove_prefix(kPreambleSize + size);
  return header;
}

Tensor tensorIn(std::string_view data, const Entry& entry) {
  Tensor tensor = {entry.name, entry.type.value_or(""), entry.shape.value_or(Numbers())};
  if (!entry.type || !entry.shape || !entry.offsets || entry.offsets->size() != 2) {
    refuse(tensor, "needs a dtype, a shape and two data_offsets");
  }

  const std::int64_t begin = entry.offsets->front();
  const std::int64_t end = entry.offsets->back();
  if (begin > end) refuse(tensor, "ends before it begins");
  if (findElement(tensor.type) != nullptr && byteCount(tensor) != end - begin) {
    refuse(tensor, "needs " + to_string(byteCount(tensor)) + " bytes for its shape, and has " +
                       to_string(end - begin));
  }
  if (end > std::ssize(data)) {
    refuse("it is truncated: the tensor '" + tensor.name + "' ends at " + to_string(end) +
           ", and the data at " + to_string(data.size()));
  }

  tensor.data = data.substr(begin, end - begin);
  return tensor;
}

/// The format allows no gaps, and so a file cannot ask for more memory than its own size.
void requireTiling(const std::vector<Tensor>& tensors, std::string_view data) {
  std::multimap<const char*, const Tensor*> inOrder;
  for (const Tensor& tensor : tensors) {
    if (!tensor.data.empty()) inOrder.emplace(tensor.data.data(), &tensor);
  }

  for (const auto& [start, tensor] : inOrder) {
    if (start != data.data()) {
      refuse(*tensor, start < data.data() ? "overlaps another" : "comes after a gap");
    }
    data.remove_prefix(tensor->data.size());
  }
  if (!data.empty()) refuse("it has " + to_string(data.size()) + " bytes after its last tensor");
}

std::string asJson(std::string_view text) try {
  return Json(text).dump();
} catch (const Json::exception&) {
  refuse("its names and metadata must be valid UTF-8");
}

}  // namespace

ndops_dtype Tensor::dtype() const {
  return elementOf(*this).dtype;
}

const Tensor& Contents::named(std::string_view name) const {
  const auto found = std::ranges::find(tensors, name, &Tensor::name);
  if (found == tensors.end()) refuse("it has no tensor '" + std::string(name) + "'");
  return *found;
}

bool isSafetensors(std::string_view file) {
  constexpr std::string_view kEndOfLength("\0\0\0{", 4);
  return file.size() > kPreambleSize && file.substr(5).starts_with(kEndOfLength);
}

Contents parse(std::string_view file) {
  const std::string_view header = takeHeader(file);
  HeaderReader reader;
  Json::sax_parse(header.data(), header.data() + header.size(), &reader);

  Contents contents = {{}, std::move(reader.metadata)};
  for (const Entry& entry : reader.entries) contents.tensors.push_back(tensorIn(file, entry));
  requireDistinctNames(contents);
  requireTiling(contents.tensors, file);
  return contents;
}

Tensor tensorOf(std::string name, ndops_dtype dtype, std::vector<std::int64_t> shape) {
  const auto* element = std::ranges::find(kElements, dtype, &Element::dtype);
  if (element == std::end(kElements)) {
    refuse("'" + name + "' holds strings, which safetensors cannot");
  }
  return {std::move(name), std::string(element->type), std::move(shape)};
}

Header headerFor(const Contents& contents) {
  requireDistinctNames(contents);
  const std::vector<Tensor>& tensors = contents.tensors;

  // With the widest elements first, all are aligned for a reader that maps the file.
  std::vector<std::size_t> order(tensors.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t k) { return elementOf(tensors[k]).width; });

  std::vector<Json> entries(tensors.size());
  std::int64_t offset = 0;
  for (const std::size_t k : order) {
    const std::int64_t end = offset + byteCount(tensors[k]);
    entries[k] = {
        {"dtype", tensors[k].type}, {"shape", tensors[k].shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }

  // A Json object would sort the names, whose order a reader gives back.
  const auto addMember = [](std::string& object, std::string_view key, const std::string& value) {
    object += (object == "{" ? "" : ",") + asJson(key) + ':' + value;
  };
  std::string metadata = "{";
  for (const auto& [key, value] : contents.metadata) {
    addMember(metadata, key, asJson(value));
  }

  std::string text = "{";
  if (!contents.metadata.empty()) addMember(text, kMetadataKey, metadata + '}');
  for (std::size_t k = 0; k < tensors.size(); ++k) {
    if (tensors[k].name == kMetadataKey) refuse(tensors[k], "has a name that the format keeps");
    addMember(text, tensors[k].name, entries[k].dump());
  }
  text += '}';
  text.append(-text.size() % kPreambleSize, ' ');

  const std::uint64_t size = text.size();
  if (size > kMostHeaderBytes) {
    refuse("its header would have more than " + to_string(kMostHeaderBytes) + " bytes");
  }
  return {std::string(reinterpret_cast<const char*>(&size), kPreambleSize) + text,
          std::move(order)};
}

}  // namespace ndops::safetensors
