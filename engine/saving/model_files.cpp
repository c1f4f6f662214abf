// Two files cannot be replaced at once. So the weights go to a name that is free, renaming the
// model makes the change, and only then do the old weights go.
#include "engine/saving/model_files.h"

#include <climits>

#include "formats/draft.h"
#include "formats/mapped_file.h"
#include "formats/onnx/outline.h"
#include "ndops/error.h"

namespace sd::engine {
namespace {

namespace fs = std::filesystem;
namespace proto = ndops::onnx;

/// model.onnx.data, model.onnx.data1 and so on.
std::string dataNameOf(const fs::path& model) {
  return model.filename().string() + ".data";
}

fs::path freeDataFile(const fs::path& model) {
  fs::path file = model.parent_path() / dataNameOf(model);
  for (int k = 1; fs::exists(fs::symlink_status(file)); ++k) {
    file.replace_filename(dataNameOf(model) + std::to_string(k));
  }
  return file;
}

/// The file of the model's weights, if it is named as above. Any other may serve other models too.
std::optional<fs::path> ownDataFile(const fs::path& model) try {
  const ndops::MappedFile file(model);
  const proto::Graph graph = proto::parseModel(file.bytes()).graph;
  std::vector<proto::Tensor> tensors = graph.initializers;
  for (const proto::Node& node : graph.nodes) {
    for (const proto::Attribute& attribute : node.attributes) {
      tensors.insert(tensors.end(), attribute.tensors.begin(), attribute.tensors.end());
    }
  }

  const std::string name = dataNameOf(model);
  for (const proto::Tensor& tensor : tensors) {
    const std::string_view location = proto::locationOf(tensor);
    if (location.starts_with(name) &&
        location.find_first_not_of("0123456789", name.size()) == std::string::npos) {
      return model.parent_path() / location;
    }
  }
  return std::nullopt;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

void write(const proto::Encoding& contents, ndops::Draft& draft) {
  contents.writeTo([&](std::string_view piece) { draft.append(piece); });
  draft.finish();
}

}  // namespace

void writeModelFiles(const fs::path& file, bool isExternal,
                     FunctionRef<proto::Encoding(proto::TensorWriter&)> encode) {
  const fs::path path = fs::absolute(file);
  ndops::Draft draft(path);
  require(!isExternal || draft.replacesAFile(), "external weights need a regular file");

  const fs::path data = freeDataFile(path);
  proto::TensorWriter tensors(isExternal ? std::optional(data.filename().string()) : std::nullopt);
  const proto::Encoding model = encode(tensors);
  require(model.size() <= INT_MAX, "it would have {} bytes, and ONNX allows 2 GiB{}", model.size(),
          isExternal ? "" : " without external weights");

  std::optional<ndops::Draft> dataDraft;
  if (tensors.externalFile().size() > 0) write(tensors.externalFile(), dataDraft.emplace(data));
  write(model, draft);

  const std::optional<fs::path> oldData = draft.replacesAFile() ? ownDataFile(path) : std::nullopt;
  std::error_code ignored;
  if (dataDraft) {
    dataDraft->commit();
    if (fs::exists(path)) fs::permissions(data, fs::status(path).permissions(), ignored);
  }
  try {
    draft.commit();
  } catch (const std::runtime_error&) {
    if (dataDraft) fs::remove(data, ignored);
    throw;
  }
  if (oldData && oldData != data) fs::remove(*oldData, ignored);
}

}  // namespace sd::engine
