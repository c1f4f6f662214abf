#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arrays/private_pool.h"
#include "graph/step.h"

namespace sd::graph {

/// The steps that give some outputs of a graph, in order, and the memory that they work in. A value
/// is released after its last use, so later steps reuse its buffer.
class Execution {
 public:
  Execution(std::shared_ptr<const Definition> graph, std::span<const std::string_view> outputs);

  bool serves(const Definition& graph, std::span<const std::string_view> outputs) const;

  void run(VariableSpace& variables);

 private:
  struct Result {
    std::string name;
    Step::Source source;

    /// Refilled by every run, since a VariableSpace never lets go of a list.
    NDArrayList* list = nullptr;
  };

  struct Scheduled {
    template <class... Arguments>
    explicit Scheduled(Arguments&&... arguments) : step(std::forward<Arguments>(arguments)...) {}

    Step step;
    std::vector<Step*> lastUsed;
  };

  void runSteps(VariableSpace& variables);
  static void publish(Result& result, VariableSpace& variables);

  std::shared_ptr<const Definition> graph_;
  std::vector<std::string> requested_;

  /// The variables that are read, each with the name of a node that reads it, if any does.
  std::vector<std::pair<std::string, std::string>> variables_;

  PrivatePool pool_;
  std::deque<Scheduled> schedule_;
  std::vector<Result> results_;
};

/// Throws unless `variables` has `name`, which `reader` needs: a node, or if empty the caller.
void requireVariable(const VariableSpace& variables, const std::string& name,
                     const std::string& reader);

}  // namespace sd::graph
