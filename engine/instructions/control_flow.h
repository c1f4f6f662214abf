// The instructions that own subgraphs. A subgraph's inputs are its own and then the outer values
// that it sees, which follow the node's own inputs too.
#pragma once

#include <memory>
#include <vector>

#include "engine/program.h"

namespace sd::engine {

struct Subgraph {
  Subgraph(const Graph& graph, int outerValues);

  Program program;
  int ownInputs;
  int outerInputs;
  int outputs;

  /// For each output, what a stack of none of them is: the file's word on it, with 0 in front.
  std::vector<Shape> emptyStacks = {};
};

/// Inputs: the condition, and the outer values of one branch and then of the other.
std::shared_ptr<Instruction> makeIf(Subgraph whenTrue, Subgraph whenFalse);

/// Inputs: the most trips, the condition, and the states. Outputs: the states, and then the body's
/// other outputs, stacked. The body takes the trip's number, the condition and the states.
std::shared_ptr<Instruction> makeLoop(Subgraph body);

struct ScanAxis {
  LongType axis = 0;
  bool isReversed = false;
};

struct ScanLayout {
  std::vector<ScanAxis> inputs;
  std::vector<ScanAxis> outputs;
};

/// Inputs: the states, and the arrays to go through. Outputs: as for a loop.
std::shared_ptr<Instruction> makeScan(Subgraph body, ScanLayout layout);

/// The Scan of opset 8, whose arrays all start with a batch axis. Each example's length is input 0.
std::shared_ptr<Instruction> makeBatchedScan(Subgraph body, ScanLayout layout);

/// Runs the body on each element of the sequences. Other inputs are the same each time.
std::shared_ptr<Instruction> makeSequenceMap(Subgraph body);

}  // namespace sd::engine
