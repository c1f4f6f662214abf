// Whole models, from ONNX files. See docs/models.md.
//
//   const sd::Model model("model.onnx");
//   sd::Model::Values inputs;
//   inputs.emplace_back("image", image.view());
//   const NDArray& scores = model.run(inputs)[0].second.tensor();
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ndops/export.h"
#include "ndops/ndarray.h"

namespace sd {

/// What goes in and out of a model: a tensor, a sequence of tensors, or an absent optional.
class NDOPS_API ModelValue {
 public:
  enum class Kind { Absent, Tensor, Sequence };

  ModelValue() = default;
  ModelValue(NDArray&& tensor) : kind_(Kind::Tensor), tensor_(std::move(tensor)) {}
  ModelValue(std::vector<NDArray>&& sequence);

  /// Moving leaves the source absent. There is no copy, since that of an NDArray copies elements.
  ModelValue(ModelValue&& other) noexcept { *this = std::move(other); }
  ModelValue& operator=(ModelValue&& other) noexcept;
  ~ModelValue() = default;

  /// Another value over the same memory.
  ModelValue view() const;

  Kind kind() const { return kind_; }

  /// Each throws for a value of another kind.
  const NDArray& tensor() const;
  const std::vector<NDArray>& sequence() const;

  /// The same, leaving this value absent.
  std::vector<NDArray> takeSequence();

  /// Such as "float32[2, 3]".
  std::string text() const;

 private:
  Kind kind_ = Kind::Absent;
  NDArray tensor_;
  std::shared_ptr<std::vector<NDArray>> sequence_;
};

/// What a model's file says of an input or output.
struct ModelPort {
  struct Axis {
    /// -1 if it varies. It may then have a name.
    LongType extent;
    std::string name;
  };

  std::string name;
  bool isSequence;
  bool isOptional;
  std::optional<DataType> dtype;
  std::optional<std::vector<Axis>> shape;
};

struct NodeTime {
  std::string node;
  std::string onnxOperator;

  /// The op that did the work. A node may take several.
  std::string op;
  double seconds;
};

/// What the weights of a model's float matrix products and embedding tables are rounded to.
enum class Quantization { None, Int8, Int4 };

/// Reads "none", "int8" or "int4", and throws for anything else.
NDOPS_API Quantization quantizationNamed(std::string_view name);

struct ModelOptions {
  Quantization quantize = Quantization::None;
};

/// Any number of threads may run one model at once. Every failure is an sd::Error, after which the
/// model is as usable as before.
class NDOPS_API Model {
 public:
  using Values = std::vector<std::pair<std::string, ModelValue>>;
  using Metadata = std::vector<std::pair<std::string, std::string>>;

  /// Reads the weights into memory, so the files may go or change afterwards.
  explicit Model(const std::filesystem::path& file, const ModelOptions& options = {});
  static Model fromBytes(std::span<const std::byte> file, const ModelOptions& options = {});

  const std::vector<ModelPort>& inputs() const;
  const std::vector<ModelPort>& outputs() const;
  const Metadata& metadata() const;

  /// Runs only what `outputs` need: any tensors of the graph by name, or if none the model's own.
  /// `times` gets each step's time.
  ///
  /// The results are dense, row-major and the caller's alone, but for a decoder's cache of keys or
  /// values. That has a gap after each head, into which a run that is fed it appends, so that the
  /// old and the new cache share their memory. No run writes to an element of an earlier result.
  Values run(const Values& inputs, std::span<const std::string> outputs = {},
             std::vector<NodeTime>* times = nullptr) const;

 private:
  class Loaded;

  explicit Model(std::shared_ptr<Loaded> loaded) : loaded_(std::move(loaded)) {}

  std::shared_ptr<Loaded> loaded_;
};

}  // namespace sd
