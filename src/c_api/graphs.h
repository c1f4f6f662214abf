// What the functions on graphs, their files and their trainers share.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "c_api/boundary.h"
#include "ndops/graph.h"

struct ndops_variables {
  sd::graph::VariableSpace space;

  /// The names that were given a read-only array.
  std::set<std::string> readOnly;
};

struct ndops_graph {
  sd::graph::Graph graph;
  bool changesInputs = false;
};

namespace sd::c_api {

using Names = std::vector<std::string>;

template <class List>
List namesIn(const char* const* names, std::size_t count, const char* what) {
  List list;
  for (int k = 0; k < countOf(names, count, what); ++k) {
    require(names[k] != nullptr, "entry {} of the {} is null", k, what);
    list.emplace_back(names[k]);
  }
  return list;
}

/// The list ends with null.
inline std::vector<const char*> pointersTo(const Names& names) {
  std::vector<const char*> pointers(names.size() + 1);
  for (std::size_t k = 0; k < names.size(); ++k) pointers[k] = names[k].c_str();
  return pointers;
}

bool changesInputs(const std::string& opName);

/// Any variable may reach the op that changes its input, since some nodes pass theirs on.
void copyReadOnlyArrays(ndops_variables& variables);

}  // namespace sd::c_api
