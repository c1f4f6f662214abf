// What the graphs and the trainers of ndops._core share.
#pragma once

#include <nanobind/nanobind.h>

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "bindings/common/handles.h"

namespace ndops::python {

using Names = std::vector<std::string>;

/// What a graph's runs compile and reuse. It serves one run at a time, which the Python classes see
/// to.
class Workspace {
 public:
  /// Forgets the last run's arrays. The new ones are only borrowed.
  ndops_variables* feed(const nanobind::dict& inputs);

  /// None for one that was not computed. They stay here too, so that the next run reuses the
  /// memory of those that the caller has dropped.
  nanobind::list takeResults(const Names& names);

 private:
  using Variables = Handle<ndops_variables, ndops_variables_free>;

  Variables variables_ = make<Variables>(ndops_variables_new);
  Names fed_;
};

/// A graph that several threads may read at once, or one may change, without the GIL.
class SharedGraph {
 public:
  using Owner = Handle<ndops_graph, ndops_graph_free>;

  SharedGraph() : SharedGraph(make<Owner>(ndops_graph_new)) {}
  explicit SharedGraph(Owner graph) : graph_(std::move(graph)) {}

  /// For a quick call, throughout which the GIL is held.
  const ndops_graph* toRead() const {
    if (changes_ > 0) throw std::runtime_error("another thread is changing the graph");
    return graph_.get();
  }

  ndops_graph* toChange() {
    toRead();
    if (reads_ > 0) throw std::runtime_error("a graph cannot change while another thread runs it");
    return graph_.get();
  }

  /// For a long one: `body` gets the graph, and runs without the GIL.
  template <class Body>
  auto read(const Body& body) const {
    const ndops_graph* graph = toRead();
    const Use use(reads_);
    const nanobind::gil_scoped_release released;
    return body(graph);
  }

  template <class Body>
  auto change(const Body& body) {
    ndops_graph* graph = toChange();
    const Use use(changes_);
    const nanobind::gil_scoped_release released;
    return body(graph);
  }

 private:
  class Use {
   public:
    explicit Use(int& count) : count_(++count) {}
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use() { --count_; }

   private:
    int& count_;
  };

  Owner graph_;

  // Guarded by the GIL.
  mutable int reads_ = 0;
  int changes_ = 0;
};

}  // namespace ndops::python
