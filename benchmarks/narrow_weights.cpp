// linear_layer of a float32 x with float32, float16 and bfloat16 weights. A few rows are bound by
// reading the weights, so 16 bits should take about half the time.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>

#include "bindings/common/conversion.h"

namespace {

/// Zeros would all be read from one page.
ndops::Array ones(ndops_dtype dtype, std::int64_t rows, std::int64_t columns) {
  const ndops::Array values = ndops::zeros(NDOPS_FLOAT32, {rows, columns});
  std::fill_n(static_cast<float*>(ndops_array_data(values.get())), rows * columns, 1);
  return ndops::converted(values, dtype);
}

void linearLayer(benchmark::State& state, ndops_dtype dtype) {
  const std::int64_t side = state.range(1);
  const bool areOutputsFirst = state.range(2) != 0;
  const ndops::Array x = ones(NDOPS_FLOAT32, state.range(0), side);
  const ndops::Array w = ones(dtype, side, side);
  const auto call = ndops::make<ndops::Call>(ndops_call_new, "linear_layer");

  ndops_array* const inputs[] = {x.get(), w.get()};
  ndops_arguments arguments = {};
  arguments.inputs = inputs;
  arguments.input_count = 2;
  arguments.bools = &areOutputsFirst;
  arguments.bool_count = 1;

  for ([[maybe_unused]] auto iteration : state)
    ndops::check(ndops_call_run(call.get(), &arguments));
  state.SetBytesProcessed(state.iterations() * side * side *
                          static_cast<std::int64_t>(ndops_dtype_size(dtype)));
}

void overLayerShapes(benchmark::internal::Benchmark* cases) {
  cases->ArgNames({"rows", "side", "outputs_first"})
      ->ArgsProduct({{1, 4, 64}, {2048, 6144}, {0, 1}});
  cases->Unit(benchmark::kMicrosecond)->UseRealTime();
}

BENCHMARK_CAPTURE(linearLayer, float32, NDOPS_FLOAT32)->Apply(overLayerShapes);
BENCHMARK_CAPTURE(linearLayer, float16, NDOPS_FLOAT16)->Apply(overLayerShapes);
BENCHMARK_CAPTURE(linearLayer, bfloat16, NDOPS_BFLOAT16)->Apply(overLayerShapes);

}  // namespace
