// Bytes of input a second for elementwise kernels, beside memcpy on as many threads, which is their
// limit. The sizes fit the first cache, the last, and none.
#include <benchmark/benchmark.h>

#include <cstring>

#include "ndops/op.h"
#include "ndops/op_registrator.h"

namespace {

using namespace sd;

/// Values in [-2, 2).
NDArray ramp(LongType length, DataType type) {
  const NDArray values('c', {length}, FLOAT32);
  auto* data = values.data<float>();
  for (LongType i = 0; i < length; ++i) data[i] = static_cast<float>(i % 1024) / 256 - 2;
  return values.cast(type);
}

template <class Work>
void measure(benchmark::State& state, const NDArray& x, const Work& work) {
  for ([[maybe_unused]] auto iteration : state) {
    work();
    benchmark::ClobberMemory();
  }
  state.SetBytesProcessed(state.iterations() * x.lengthOf() * x.sizeOfT());
}

void memcpyLimit(benchmark::State& state) {
  const NDArray x = ramp(state.range(), FLOAT32);
  const NDArray y = x.like();

  measure(state, x, [&] {
    parallel_for(x.lengthOf(), kGrain, [&](LongType begin, LongType end) {
      std::memcpy(y.data<float>() + begin, x.data<float>() + begin, (end - begin) * sizeof(float));
    });
  });
}

void op(benchmark::State& state, const char* name, DataType type) {
  ops::DeclarableOp& kernel = ops::OpRegistrator::getInstance().requireOperation(name);
  NDArray x = ramp(state.range(), type);
  NDArray y = x.like();
  Context block;
  block.setInputArray(0, &x);
  block.setOutputArray(0, &y);

  measure(state, x, [&] {
    if (kernel.execute(&block) != Status::OK) throw Error(block.failure());
  });
}

void sizes(benchmark::internal::Benchmark* run) {
  run->Arg(1 << 12)->Arg(1 << 19)->Arg(1 << 25)->UseRealTime();
}

BENCHMARK(memcpyLimit)->Apply(sizes);
BENCHMARK_CAPTURE(op, identity, "identity", FLOAT32)->Apply(sizes);
BENCHMARK_CAPTURE(op, hardtanh, "hardtanh", FLOAT32)->Apply(sizes);
BENCHMARK_CAPTURE(op, tanh, "tanh", FLOAT32)->Apply(sizes);
BENCHMARK_CAPTURE(op, selu, "selu", FLOAT32)->Apply(sizes);
BENCHMARK_CAPTURE(op, selu_float16, "selu", HALF)->Apply(sizes);
BENCHMARK_CAPTURE(op, selu_float64, "selu", DOUBLE)->Apply(sizes);

}  // namespace
