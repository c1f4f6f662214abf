#include "ndops/model.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "engine/instructions/growing_cache.h"
#include "engine/onnx/importer.h"
#include "engine/ports.h"
#include "engine/program.h"
#include "engine/session.h"
#include "errors/message.h"
#include "threads/fork_safe_mutex.h"

namespace sd {
namespace {

using namespace engine;

constexpr std::size_t kMostPrograms = 8;
constexpr std::size_t kMostIdleSessions = 16;

/// For the caches of all models. It is held only to move pointers.
ForkSafeMutex& cacheMutex() {
  static auto* mutex = new ForkSafeMutex;
  return *mutex;
}

std::string namesOf(const std::vector<ModelPort>& ports) {
  std::string names;
  for (const ModelPort& port : ports) names += (names.empty() ? "'" : ", '") + port.name + "'";
  return names.empty() ? "none" : names;
}

/// A view if that is dense or a decoder's cache, and shares its memory with no weight, input or
/// other result.
NDArray ownedCopyOf(const NDArray& array) {
  const bool isDense = array.shape().isContiguous() && array.ordering() == 'c';
  const bool isOwned = array.dataBuffer().use_count() == 1 && (isDense || isGrowingCache(array));
  return isOwned ? array.view() : array.dup('c');
}

Value handOver(Value value) {
  if (value.kind() == Value::Kind::Tensor) return ownedCopyOf(value.tensor());
  if (value.kind() == Value::Kind::Absent) return value;

  std::vector<NDArray> sequence = value.takeSequence();
  for (NDArray& array : sequence) array = ownedCopyOf(array);
  return sequence;
}

}  // namespace

class Model::Loaded : public ImportedModel {
 public:
  template <class Origin>
  Loaded(const Origin& origin, const std::string& name, const ModelOptions& options) try
      : passes_(options) {
    ndops::onnx::Source source(origin);
    ImportedModel::operator=(importModel(source, passes_, [&](const ImportedModel& model) {
      const Request request = {model.graph.outputs, {}};
      programs_.emplace_back(request, compile(model.graph, request, passes_));
    }));
    for (std::size_t k = 0; k < inputs.size(); ++k) positions_.emplace(inputs[k].name, k);
  } catch (const std::runtime_error& error) {
    fail("cannot load {}: {}", name, error.what());
  } catch (const Error& error) {
    fail("cannot load {}: {}", name, error.what());
  }

  Values run(const Values& fed, std::span<const std::string> wanted, std::vector<NodeTime>* times) {
    Request request = {idsOf(wanted), {}};
    std::vector<Value> values = valuesOf(fed, request.replaced);
    const std::shared_ptr<const Program> program = programFor(request);
    for (int k = 0; k < std::ssize(inputs); ++k) {
      if (values[k].kind() == Value::Kind::Absent && !inputs[k].isOptional && program->needs(k)) {
        fail("the input '{}' is missing", inputs[k].name);
      }
    }

    std::vector<Value> outcome(request.outputs.size());
    std::list<Session> session = takeSession();
    {
      const PrivatePool::Use use(session.front().pool);
      program->run(values, outcome, session.front(), times);
    }
    keep(session);

    Values results;
    for (std::size_t k = 0; k < outcome.size(); ++k) {
      results.emplace_back(wanted.empty() ? outputs[k].name : wanted[k],
                           handOver(std::move(outcome[k])));
    }
    return results;
  }

 private:
  struct Request {
    bool operator==(const Request&) const = default;

    Ids outputs;

    /// Constants that the run gives other values for. They follow the graph's inputs.
    Ids replaced;
  };

  static std::shared_ptr<const Program> compile(Graph graph, const Request& request,
                                                const Passes& passes) {
    graph.outputs = request.outputs;
    for (const ValueId id : request.replaced) {
      graph.values[id] = {};
      graph.inputs.push_back(id);
    }
    passes.apply(graph, Passes::Level::Main);
    return std::make_shared<const Program>(graph);
  }

  std::vector<ValueId> idsOf(std::span<const std::string> wanted) const {
    if (wanted.empty()) return graph.outputs;

    std::vector<ValueId> ids;
    for (const std::string& name : wanted) {
      const auto found = names.find(name);
      if (found == names.end())
        fail("the model has no value '{}'. Its outputs are {}", name, namesOf(outputs));
      ids.push_back(found->second);
    }
    return ids;
  }

  /// As Program::run takes them.
  std::vector<Value> valuesOf(const Values& fed, std::vector<ValueId>& replaced) const {
    std::vector<Value> values(inputs.size());
    for (const auto& [name, value] : fed) {
      if (const auto found = positions_.find(name); found != positions_.end()) {
        require(values[found->second].kind() == Value::Kind::Absent,
                "the input '{}' is given twice", name);
        checkInput(inputs[found->second], value);
        values[found->second] = value.view();
        continue;
      }

      const auto port = std::ranges::find(defaultedInputs, name, &ModelPort::name);
      if (port == defaultedInputs.end())
        fail("the model has no input '{}'. Its inputs are {}", name, namesOf(inputs));
      if (value.kind() == Value::Kind::Absent) continue;

      checkInput(*port, value);
      replaced.push_back(names.at(name));
      values.push_back(value.view());
    }
    return values;
  }

  std::shared_ptr<const Program> programFor(const Request& request) {
    std::unique_lock lock(cacheMutex());
    const auto found = std::ranges::find(programs_, request, &CachedProgram::first);
    if (found != programs_.end()) {
      programs_.splice(programs_.begin(), programs_, found);
      return found->second;
    }
    lock.unlock();

    auto program = compile(graph, request, passes_);
    std::list<CachedProgram> entry = {{request, program}};
    lock.lock();
    programs_.splice(programs_.begin(), entry);
    if (programs_.size() > kMostPrograms)
      entry.splice(entry.end(), programs_, std::prev(programs_.end()));
    lock.unlock();
    return program;
  }

  std::list<Session> takeSession() {
    std::list<Session> session;
    if (const std::scoped_lock lock(cacheMutex()); !idleSessions_.empty()) {
      session.splice(session.end(), idleSessions_, idleSessions_.begin());
    }
    if (session.empty()) session.emplace_back();
    return session;
  }

  void keep(std::list<Session>& session) {
    const std::scoped_lock lock(cacheMutex());
    if (idleSessions_.size() < kMostIdleSessions)
      idleSessions_.splice(idleSessions_.begin(), session);
  }

  using CachedProgram = std::pair<Request, std::shared_ptr<const Program>>;

  Passes passes_;
  std::unordered_map<std::string, std::size_t> positions_;

  /// The latest first.
  std::list<CachedProgram> programs_;
  std::list<Session> idleSessions_;
};

Quantization quantizationNamed(std::string_view name) {
  if (name == "none") return Quantization::None;
  if (name == "int8") return Quantization::Int8;
  if (name == "int4") return Quantization::Int4;
  fail("quantize must be 'none', 'int8' or 'int4', got '{}'", name);
}

Model::Model(const std::filesystem::path& file, const ModelOptions& options)
    : Model(std::make_shared<Loaded>(file, '\'' + file.string() + '\'', options)) {}

Model Model::fromBytes(std::span<const std::byte> file, const ModelOptions& options) {
  const std::string_view bytes(reinterpret_cast<const char*>(file.data()), file.size());
  return Model(std::make_shared<Loaded>(bytes, "the model", options));
}

const std::vector<ModelPort>& Model::inputs() const {
  return loaded_->inputs;
}

const std::vector<ModelPort>& Model::outputs() const {
  return loaded_->outputs;
}

const Model::Metadata& Model::metadata() const {
  return loaded_->metadata;
}

Model::Values Model::run(const Values& inputs, std::span<const std::string> outputs,
                         std::vector<NodeTime>* times) const {
  return loaded_->run(inputs, outputs, times);
}

}  // namespace sd
