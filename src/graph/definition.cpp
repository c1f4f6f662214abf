#include "graph/definition.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <set>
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

std::uint64_t newRevision() {
  static std::atomic<std::uint64_t> latest = 0;
  return ++latest;
}

}  // namespace

Node Vertex::asGiven() const {
  Node node = static_cast<const Node&>(*this);
  for (const std::string& awaited : after) node.inputs.push_back('^' + awaited);
  return node;
}

Definition::Definition(std::shared_ptr<const LoadedFile> file, std::vector<Weight> weights)
    : file_(std::move(file)), weights_(std::move(weights)), revision_(newRevision()) {
  for (int k = 0; k < std::ssize(weights_); ++k) {
    ports_.emplace(weights_[k].name, Port{Port::Kind::Weight, k});
  }
}

void Definition::add(Vertex vertex) {
  requireNodeName(vertex.name);
  enter(vertex.name, {Port::Kind::Vertex, size()});
  vertices_.push_back(std::move(vertex));
}

void Definition::add(GradientRequest request) {
  std::set<std::string_view> names;
  for (const Gradient& gradient : request.gradients) {
    requireNodeName(gradient.name);
    require(names.insert(gradient.name).second, "there is a node named '{}' already",
            gradient.name);
  }

  for (const Gradient& gradient : request.gradients) {
    Vertex vertex = {{gradient.name, "Gradient", {gradient.withRespectTo}}, Role::Gradient};
    vertex.request = static_cast<int>(requests_.size());
    add(std::move(vertex));
  }
  requests_.push_back(std::move(request));
}

void Definition::add(Weight weight) {
  require(!weight.name.empty(), "a weight's name cannot be empty");
  requireFree(weight.name);
  enter(weight.name, {Port::Kind::Weight, static_cast<int>(weights_.size())});
  weights_.push_back(std::move(weight));
}

void Definition::requireFree(const std::string& name) const {
  if (const auto found = ports_.find(name); found != ports_.end()) {
    const Port& port = found->second;
    fail("there is a {} named '{}' already",
         port.kind == Port::Kind::Vertex ? "node"
         : weights_[port.index].isListed ? "weight"
                                         : "constant",
         name);
  }
  require(!file_ || !file_->names.contains(name), "the file has a tensor named '{}' already", name);
}

void Definition::requireNodeName(const std::string& name) const {
  require(!name.empty() && !name.starts_with('^') && name.find(':') == std::string::npos,
          "a node's name cannot be empty, start with '^' or contain ':', got '{}'", name);
  requireFree(name);
}

void Definition::enter(const std::string& name, Port port) {
  ports_.emplace(name, port);
  revision_ = newRevision();
}

int Definition::indexOfWeight(std::string_view name) const {
  const auto found = ports_.find(name);
  require(found != ports_.end() && found->second.kind == Port::Kind::Weight &&
              weights_[found->second.index].isListed,
          "the graph has no weight '{}'", name);
  return found->second.index;
}

Port Definition::find(std::string_view value) const {
  if (const auto found = ports_.find(value); found != ports_.end()) return found->second;
  if (file_) {
    const auto found = file_->names.find(std::string(value));
    if (found != file_->names.end()) return {Port::Kind::FileValue, found->second};
  }

  const std::size_t colon = value.find(':');
  const auto found = ports_.find(value.substr(0, colon));
  if (found == ports_.end() || found->second.kind != Port::Kind::Vertex) return {};

  Port port = found->second;
  const char* end = value.data() + value.size();
  const auto [rest, problem] = std::from_chars(value.data() + colon + 1, end, port.output);
  require(problem == std::errc() && rest == end && port.output >= 0,
          "'{}' must have the number of an output after its colon", value);
  return port;
}

std::vector<int> Definition::predecessorsOf(int index) const {
  const Vertex& vertex = vertices_[index];
  return inNode(vertex, [&] {
    std::vector<int> predecessors;
    for (const std::string& name : vertex.after) {
      predecessors.push_back(find(name).vertex());
      require(predecessors.back() >= 0, "'^{}' does not name a node", name);
    }
    if (vertex.role == Role::Gradient) {
      for (const Objective& objective : requests_[vertex.request].objectives) {
        predecessors.push_back(find(objective.value).vertex());
        predecessors.push_back(find(objective.weights).vertex());
      }
    }
    for (const std::string& input : vertex.inputs) predecessors.push_back(find(input).vertex());

    // The walk takes them from the back.
    std::erase(predecessors, -1);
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
    if (root >= 0) enter(root);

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
