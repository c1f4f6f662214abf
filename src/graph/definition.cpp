#include "graph/definition.h"

#include <algorithm>
#include <charconv>
#include <utility>

namespace sd::graph {
namespace {

/// A vertex on the path of a depth-first walk.
struct Visit {
  int vertex;
  std::vector<int> unvisited;
};

[[noreturn]] void refuseCycle(const Definition& graph, const std::vector<Visit>& path, int start) {
  std::string cycle;
  for (auto visit = std::ranges::find(path, start, &Visit::vertex); visit != path.end(); ++visit) {
    cycle += graph[visit->vertex].name + " <- ";
  }
  fail("node '{}' depends on itself: {}{}", graph[start].name, cycle, graph[start].name);
}

}  // namespace

void Definition::add(Vertex vertex) {
  const std::string& name = vertex.name;
  require(!name.empty() && !name.starts_with('^') && name.find(':') == std::string::npos,
          "a node's name cannot be empty, start with '^' or contain ':', got '{}'", name);
  require(!indices_.contains(name), "there is a node named '{}' already", name);

  vertices_.push_back(std::move(vertex));
  indices_.emplace(vertices_.back().name, size() - 1);
}

Port Definition::find(std::string_view value) const {
  const std::size_t colon = value.find(':');
  const auto found = indices_.find(value.substr(0, colon));
  if (found == indices_.end()) return {};

  Port port = {found->second};
  if (colon != std::string_view::npos) {
    const char* end = value.data() + value.size();
    const auto [rest, problem] = std::from_chars(value.data() + colon + 1, end, port.output);
    require(problem == std::errc() && rest == end && port.output >= 0,
            "'{}' must have the number of an output after its colon", value);
  }
  return port;
}

std::vector<int> Definition::predecessorsOf(int vertex) const {
  return inNode(vertices_[vertex], [&] {
    std::vector<int> predecessors;
    for (const std::string& name : vertices_[vertex].after) {
      predecessors.push_back(find(name).vertex);
      require(predecessors.back() != Port::kVariable, "'^{}' does not name a node", name);
    }
    for (const std::string& input : vertices_[vertex].inputs) {
      predecessors.push_back(find(input).vertex);
    }

    // The walk takes them from the back.
    std::erase(predecessors, Port::kVariable);
    std::ranges::reverse(predecessors);
    return predecessors;
  });
}

std::vector<int> Definition::inRunningOrder(std::span<const int> roots) const {
  enum class State : char { Unseen, OnPath, Done };
  std::vector<State> states(size(), State::Unseen);
  std::vector<int> order;

  // No recursion: a chain of nodes can be deeper than the stack.
  std::vector<Visit> path;
  const auto enter = [&](int vertex) {
    if (states[vertex] == State::OnPath) refuseCycle(*this, path, vertex);
    if (states[vertex] == State::Done) return;

    states[vertex] = State::OnPath;
    path.push_back({vertex, predecessorsOf(vertex)});
  };

  for (const int root : roots) {
    if (root != Port::kVariable) enter(root);

    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.unvisited.empty()) {
        states[visit.vertex] = State::Done;
        order.push_back(visit.vertex);
        path.pop_back();
      } else {
        const int next = visit.unvisited.back();
        visit.unvisited.pop_back();
        enter(next);
      }
    }
  }
  return order;
}

}  // namespace sd::graph
