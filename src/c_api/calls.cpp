#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "c_api/boundary.h"
#include "c_api/op_facts.h"
#include "c_api/promotion.h"
#include "ndops/declarable_op.h"
#include "ndops/op_registrator.h"

using namespace sd;
using namespace sd::c_api;

struct ndops_call {
  ops::DeclarableOp& op;
  Context block;
  bool promotes = false;

  /// Looked up when the first read-only input comes.
  std::optional<std::vector<int>> changedInputs = {};
};

namespace {

void fill(Context& block, const ndops_arguments& given) {
  for (int k = 0; k < countOf(given.inputs, given.input_count, "inputs"); ++k) {
    require(given.inputs[k] != nullptr, "input {} is null", k);
    block.setInputArray(k, &given.inputs[k]->array);
  }

  // Views, since the outputs may be asked for after their handles are gone.
  for (int k = 0; k < countOf(given.outputs, given.output_count, "outputs"); ++k) {
    if (given.outputs[k] != nullptr) block.setOutput(k, given.outputs[k]->array.view());
  }

  block.setTArguments(given.floats, countOf(given.floats, given.float_count, "floats"));
  block.setIArguments(asLongs(given.ints), countOf(given.ints, given.int_count, "integers"));
  block.setBArguments(given.bools, countOf(given.bools, given.bool_count, "bools"));
  block.setDArguments(reinterpret_cast<const DataType*>(given.dtypes),
                      countOf(given.dtypes, given.dtype_count, "dtypes"));
}

void refuseWritesToReadOnly(ndops_call& call) {
  constexpr const char* kReason = "its DLPack tensor is read-only or misaligned";
  const std::string& name = *call.op.getOpName();

  for (int k = 0; k < call.block.outputCount(); ++k) {
    const NDArray* output = call.block.fastpath_out()[k];
    require(output == nullptr || !isReadOnly(*output), "{}: output {} cannot be written: {}", name,
            k, kReason);
  }
  for (int k = 0; k < call.block.width(); ++k) {
    if (!isReadOnly(call.block.input(k))) continue;

    if (!call.changedInputs) call.changedInputs = changedInputsOf(call.op);
    require(std::ranges::count(*call.changedInputs, k) == 0, "{}: input {} cannot be changed: {}",
            name, k, kReason);
  }
}

}  // namespace

ndops_error* ndops_call_new(const char* op_name, ndops_call** call) {
  return produce(call, "call", [&] {
    auto& op = ops::OpRegistrator::getInstance().requireOperation(&checked(op_name, "op_name"));
    return new ndops_call{op, Context()};
  });
}

void ndops_call_free(ndops_call* call) {
  delete call;
}

ndops_error* ndops_call_run(ndops_call* call, const ndops_arguments* arguments) {
  ndops_error* error = guarded([&] {
    Context& block = checked(call, "call").block;
    block.clearFastPath();
    fill(block, checked(arguments, "arguments"));
    refuseWritesToReadOnly(*call);
    if (call->promotes) promoteOperands(call->op, block);
    if (call->op.execute(&block) != Status::OK) throw Error(block.failure());
  });

  if (error != nullptr && call != nullptr) call->block.clearFastPath();
  return error;
}

size_t ndops_call_output_count(const ndops_call* call) {
  return call != nullptr ? call->block.outputCount() : 0;
}

ndops_error* ndops_call_output(const ndops_call* call, size_t index, ndops_array** array) {
  return produce(array, "array", [&] {
    const Context& block = checked(call, "call").block;
    require(std::cmp_less(index, block.outputCount()), "output {} is missing: there are {}", index,
            block.outputCount());
    return new ndops_array{block.output(static_cast<int>(index)).view()};
  });
}

ndops_error* ndops_call_seed(ndops_call* call, uint64_t seed) {
  return guarded([&] { checked(call, "call").block.setRng(seededGenerator(seed)); });
}

ndops_error* ndops_call_promote(ndops_call* call, bool promotes) {
  return guarded([&] { checked(call, "call").promotes = promotes; });
}
