#include "registry/forward_calls.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <string_view>
#include <utility>

#include "ndops/op_registrator.h"
#include "registry/gradient_convention.h"
#include "threads/fork_safe_mutex.h"

namespace sd::ops {
namespace {

constexpr std::size_t kMostCachedLists = 1024;

struct CountRange {
  int least;
  int most;
};

CountRange countsOf(const OpDescription& op, OpParameter::Kind kind, int limit) {
  using Arity = OpParameter::Arity;
  const std::vector<OpParameter> parameters = op.parameters(kind);
  const auto count = [&](Arity arity) {
    return static_cast<int>(std::ranges::count(parameters, arity, &OpParameter::arity));
  };
  const bool isUnlimited = parameters.empty() || count(Arity::Variadic) > 0;
  return {std::max(1, count(Arity::Required)),
          isUnlimited ? limit : static_cast<int>(parameters.size())};
}

/// The op that `backward` is named after, and then the others that name it as their gradient.
std::vector<DeclarableOp*> forwardOpsOf(const DeclarableOp& backward) {
  const OpRegistrator& registry = OpRegistrator::getInstance();
  const std::string_view name = *backward.getOpName();

  std::vector<DeclarableOp*> ops;
  if (auto* op = registry.getOperation(name.substr(0, name.size() - kBackwardSuffix.size()))) {
    ops.push_back(op);
  }
  for (const char* other : registry.getAllNames()) {
    DeclarableOp* op = registry.getOperation(other);
    const char* gradient = op->describe().gradient();
    if (gradient != nullptr && gradient == name && std::ranges::count(ops, op) == 0) {
      ops.push_back(op);
    }
  }
  return ops;
}

std::vector<int> inputPositionsIn(const GradientPlan& plan, int inputCount) {
  std::vector<int> positions(inputCount, -1);
  for (int k = 0; k < std::ssize(plan.inputs); ++k) {
    const auto [kind, index] = plan.inputs[k];
    if (kind == GradientPlan::Source::Kind::Input) positions[index] = k;
  }
  if (std::ranges::count(positions, -1) > 0) positions.clear();
  return positions;
}

void addCalls(DeclarableOp& forward, DeclarableOp& backward, int width, ForwardCalls& calls) {
  const OpDescription description = forward.describe();
  const CountRange inputs = countsOf(description, OpParameter::Kind::Input, width);
  const CountRange outputs = countsOf(description, OpParameter::Kind::Output, width);

  for (int inputCount = inputs.most; inputCount >= inputs.least; --inputCount) {
    for (int outputCount = outputs.least; outputCount <= outputs.most; ++outputCount) {
      const GradientPlan plan = matchArrays(forward, backward, inputCount, outputCount);
      if (std::ssize(plan.inputs) > width) break;

      // ND4J appends inputs that the op does not read.
      const bool isFullest = inputCount == inputs.most && outputCount == outputs.most;
      if (std::ssize(plan.inputs) == width || isFullest) {
        calls.push_back({&forward, outputCount, plan.inputs, inputPositionsIn(plan, inputCount)});
      }
    }
  }
}

ForwardCalls findCalls(DeclarableOp& backward, int width) {
  ForwardCalls calls;
  for (DeclarableOp* forward : forwardOpsOf(backward)) {
    try {
      addCalls(*forward, backward, width, calls);
    } catch (const Error&) {
      // The two ops share a name, but not their arrays.
      continue;
    }
  }
  return calls;
}

}  // namespace

std::shared_ptr<const ForwardCalls> forwardCallsOf(DeclarableOp& backward, int width) {
  using Cache = std::map<std::pair<const DeclarableOp*, int>, std::shared_ptr<const ForwardCalls>>;
  static auto& mutex = *new ForkSafeMutex;
  static auto& cache = *new Cache;

  std::unique_lock lock(mutex);
  if (const auto found = cache.find({&backward, width}); found != cache.end()) return found->second;
  lock.unlock();

  auto calls = std::make_shared<const ForwardCalls>(findCalls(backward, width));
  lock.lock();
  if (cache.size() == kMostCachedLists) cache.clear();
  cache.emplace(std::pair(&backward, width), calls);
  return calls;
}

}  // namespace sd::ops
