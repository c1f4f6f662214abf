#pragma once

#include <vector>

#include "graph/definition.h"

namespace sd::graph {

/// Adds the vertices that give `gradients`. If it throws, `graph` may hold some of them.
void addReversePass(Definition& graph, const std::vector<Objective>& objectives,
                    const std::vector<Gradient>& gradients);

}  // namespace sd::graph
