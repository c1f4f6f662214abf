// concat against the number of its inputs. The time for each is flat while they fit the caches.
#include <benchmark/benchmark.h>

#include <cstdint>
#include <vector>

#include "ndops/ndops.h"

namespace {

constexpr std::int64_t kSide = 8;

/// Ends the benchmark with the error's message, if there is one.
bool succeeds(benchmark::State& state, ndops_error* error) {
  if (error == nullptr) return true;

  state.SkipWithError(ndops_error_message(error));
  ndops_error_free(error);
  return false;
}

/// Joins square matrices along `axis`, into an output that the library allocates.
void concatOfManyInputs(benchmark::State& state, std::int64_t axis) {
  const std::int64_t shape[] = {kSide, kSide};
  std::vector<ndops_array*> inputs(state.range(0));
  for (ndops_array*& input : inputs) {
    succeeds(state, ndops_array_new(NDOPS_FLOAT32, 2, shape, &input));
  }

  ndops_call* call = nullptr;
  succeeds(state, ndops_call_new("concat", &call));

  ndops_arguments arguments = {};
  arguments.inputs = inputs.data();
  arguments.input_count = inputs.size();
  arguments.ints = &axis;
  arguments.int_count = 1;

  for ([[maybe_unused]] auto iteration : state) {
    if (!succeeds(state, ndops_call_run(call, &arguments))) break;
  }
  state.SetComplexityN(state.range(0));
  state.SetItemsProcessed(state.iterations() * state.range(0));

  ndops_call_free(call);
  for (ndops_array* input : inputs) ndops_array_free(input);
}

void overInputCounts(benchmark::internal::Benchmark* cases) {
  for (const int count : {625, 1250, 2500, 5000, 10000, 20000}) cases->Arg(count);
  cases->Unit(benchmark::kMicrosecond)->UseRealTime()->Complexity();
}

BENCHMARK_CAPTURE(concatOfManyInputs, rows, 0)->Apply(overInputCounts);
BENCHMARK_CAPTURE(concatOfManyInputs, columns, 1)->Apply(overInputCounts);

}  // namespace
