#pragma once

#include <optional>

#include "engine/instructions/graph_run.h"
#include "engine/program.h"
#include "engine/session.h"
#include "graph/lowering.h"

namespace sd::graph {

/// The program that gives some outputs of a graph, and the memory that it works in.
class Execution {
 public:
  Execution(const Definition& graph, std::span<const std::string_view> outputs,
            const VariableSpace& variables);

  bool serves(const Definition& graph, std::span<const std::string_view> outputs) const;

  /// For a graph that it serves: whether the weights and variables are still as it was compiled
  /// for.
  bool isCurrent(const Definition& graph, const VariableSpace& variables) const;

  void run(const Definition& graph, VariableSpace& variables);

  /// Takes back the weights that were among the latest run's outputs, so that the next run does not
  /// take them for the caller's.
  void withdrawWeights(VariableSpace& variables) const;

 private:
  struct Result {
    std::string name;
    bool isWeight;

    /// Of a weight, as it was given out.
    std::weak_ptr<const void> memory = {};

    /// Refilled by every run, since a VariableSpace never lets go of a list.
    NDArrayList* list = nullptr;
  };

  /// The elements of a weight that another program has packed.
  struct Unpacked {
    std::weak_ptr<const engine::Constant> source;
    std::shared_ptr<const engine::Value> value;
  };

  void requireVariables(const Definition& graph, const VariableSpace& variables) const;
  void runProgram(const Definition& graph, VariableSpace& variables);
  engine::Value read(int input, const Definition& graph, const VariableSpace& variables);
  engine::Value readWeight(int input, const Weight& weight);
  void publish(Result& result, engine::Value value, VariableSpace& variables) const;

  std::uint64_t revision_;
  std::vector<std::string> requested_;

  /// Those that are variables, which a run leaves as they are.
  std::vector<std::string> requestedVariables_;
  std::vector<Result> results_;

  std::vector<Feed> feeds_;
  std::vector<FrozenWeight> frozen_;
  std::vector<Unpacked> unpacked_;
  std::optional<engine::Program> program_;
  engine::Session session_;
  engine::GraphRun run_;
};

/// Throws unless `variables` has `name`, which `reader` needs: a node, or if empty the caller.
void requireVariable(const VariableSpace& variables, const std::string& name,
                     const std::string& reader);

/// Throws unless `variables` has an array for it, or it is optional.
void requireFileInput(const VariableSpace& variables, const ModelPort& port);

}  // namespace sd::graph
