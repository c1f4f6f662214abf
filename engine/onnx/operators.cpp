#include "engine/onnx/operators.h"

#include <map>

#include "engine/onnx/own_domain.h"
#include "ndops/op_registrator.h"

namespace sd::engine {
namespace {

/// It is filled while the library loads, and outlives any thread that is still reading it at exit.
auto& table() {
  static auto* operators = new std::map<std::pair<std::string_view, std::string_view>, Operator>;
  return *operators;
}

}  // namespace

bool registerOperator(const Operator& entry) {
  return table().try_emplace({entry.domain, entry.type}, entry).second;
}

const Operator* findOperator(std::string_view domain, std::string_view type) {
  if (domain == kOwnDomain) {
    static constexpr Operator kOwn = {kOwnDomain, "", 1, &lowerOwnOp};
    return ops::OpRegistrator::getInstance().getOperation(type) != nullptr ? &kOwn : nullptr;
  }

  const auto found = table().find({domain, type});
  return found != table().end() ? &found->second : nullptr;
}

std::vector<Operator> allOperators() {
  std::vector<Operator> operators;
  for (const auto& [key, entry] : table()) operators.push_back(entry);
  return operators;
}

}  // namespace sd::engine
