// A Trainer's files. docs/graphs.md describes the format.
#include <limits>
#include <map>
#include <utility>

#include "errors/message.h"
#include "graph/training/optimizers.h"
#include "ndops/safetensors.h"

namespace sd::graph {
namespace {

constexpr std::string_view kVersionKey = "ndops_checkpoint";
constexpr std::string_view kVersion = "1";

std::string keyFor(std::string_view group, std::string_view name) {
  return message("{}/{}", group, name);
}

/// Hands out a file's arrays one by one, so that those which no one wanted can be told.
class Checkpoint {
 public:
  explicit Checkpoint(const std::filesystem::path& file) {
    NamedArrays contents = readSafetensors(file);
    metadata_.insert(contents.metadata.begin(), contents.metadata.end());
    for (auto& [name, array] : contents.arrays) arrays_.emplace(name, std::move(array));
  }

  /// Empty if there is none.
  const std::string& text(std::string_view key) { return metadata_[std::string(key)]; }

  bool has(const std::string& key) const { return arrays_.contains(key); }

  NDArray take(const std::string& key, const Shape& shape) {
    auto entry = arrays_.extract(key);
    require(!entry.empty(), "the checkpoint lacks '{}'", key);

    NDArray& array = entry.mapped();
    require(array.shape().hasSameDims(shape) && array.dataType() == shape.dataType(),
            "the checkpoint's '{}' must be {}{}, got {}{}", key, shape.dataType(), shape.dims(),
            array.dataType(), array.dims());
    return std::move(array);
  }

  template <class T>
  T takeNumber(const std::string& key) {
    return take(key, Shape::scalar(dataTypeOf<T>())).template e<T>(0);
  }

  void requireAllTaken() const {
    if (arrays_.empty()) return;
    fail("the checkpoint has '{}', which this trainer does not", arrays_.begin()->first);
  }

 private:
  std::map<std::string, std::string> metadata_;
  std::map<std::string, NDArray> arrays_;
};

}  // namespace

void Trainer::save(const std::filesystem::path& file) const {
  NamedArrays contents;
  contents.metadata.emplace_back(kVersionKey, kVersion);
  contents.metadata.emplace_back("optimizer", nameOf(optimizer_));

  auto& arrays = contents.arrays;
  arrays.emplace_back("step_count", NDArray::scalar(stepCount_));
  arrays.emplace_back("generator/root", NDArray::scalar(generator_.rootState()));
  arrays.emplace_back("generator/node", NDArray::scalar(generator_.nodeState()));
  for (const auto& [name, member] : namedSettings()) {
    arrays.emplace_back(keyFor("settings", name), NDArray::scalar(settings_.*member));
  }
  for (const Trained& each : trained_) {
    arrays.emplace_back(keyFor("weights", each.weight), graph_.weight(each.weight));
    for (std::size_t k = 0; k < each.state.size(); ++k) {
      arrays.emplace_back(keyFor(stateNames(optimizer_)[k], each.weight), each.state[k].view());
    }
  }
  writeSafetensors(file, contents);
}

void Trainer::load(const std::filesystem::path& file) {
  Checkpoint checkpoint(file);
  const std::string& version = checkpoint.text(kVersionKey);
  require(!version.empty(), "'{}' is no checkpoint of a trainer", file.native());
  require(version == kVersion, "the checkpoint has version {}, and this ndops reads only {}",
          version, kVersion);
  require(checkpoint.text("optimizer") == nameOf(optimizer_), "the checkpoint is of {}, not of {}",
          checkpoint.text("optimizer"), nameOf(optimizer_));

  const auto stepCount = checkpoint.takeNumber<LongType>("step_count");
  require(stepCount >= 0 && stepCount < std::numeric_limits<LongType>::max(),
          "the checkpoint cannot have {} steps", stepCount);
  const auto root = checkpoint.takeNumber<LongType>("generator/root");
  const auto node = checkpoint.takeNumber<LongType>("generator/node");

  TrainingSettings settings;
  for (const auto& [name, member] : namedSettings()) {
    settings.*member = checkpoint.takeNumber<double>(keyFor("settings", name));
  }
  checkSettings(optimizer_, settings);

  std::vector<Trained> trained;
  std::vector<NDArray> saved;
  for (const Trained& each : trained_) {
    const Shape shape = graph_.weightShape(each.weight);
    saved.push_back(checkpoint.take(keyFor("weights", each.weight), shape));

    std::vector<NDArray>& state = trained.emplace_back(Trained{each.weight, each.gradient}).state;
    if (!checkpoint.has(keyFor(stateNames(optimizer_)[0], each.weight))) continue;
    for (const std::string_view name : stateNames(optimizer_)) {
      state.push_back(checkpoint.take(keyFor(name, each.weight), stateShape(shape)));
    }
  }
  checkpoint.requireAllTaken();

  // All that can fail comes before the first change.
  std::vector<NDArray> weights;
  for (const Trained& each : trained) weights.push_back(graph_.weightToChange(each.weight));

  for (std::size_t k = 0; k < weights.size(); ++k) weights[k].assign(saved[k]);
  trained_ = std::move(trained);
  settings_ = settings;
  stepCount_ = stepCount;
  gradientNorm_ = 0;
  generator_.setStates(root, node);
}

}  // namespace sd::graph
