// What a call costs when there is almost nothing to compute: selu on 16 floats, through libnd4j's C
// ABI. Set LIBND4J to the path of a libnd4jcpu.so to time that too.
#include <benchmark/benchmark.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <string>

#include "harness/allocations.h"

namespace {

using Long = long long;

constexpr Long kLength = 16;
constexpr Long kFloat32Bits = 8192;

class SeluCall {
 public:
  explicit SeluCall(void* library) : library_(library) {
    const std::string listing = function<const char*()>("getAllCustomOps")();
    hash_ = std::stoll(listing.substr(listing.find(";selu:") + 6));
    x_.fill(-0.5F);
  }

  void* newContext() {
    void* context = create_(1);
    setInput_(context, 0, x_.data(), shape_.data(), nullptr, nullptr);
    setOutput_(context, 0, y_.data(), shape_.data(), nullptr, nullptr);
    return context;
  }

  bool run(void* context) const { return execute_(nullptr, hash_, context) == 0; }
  void deleteContext(void* context) const { delete_(context); }

 private:
  using SetArray = void(void*, int, void*, const Long*, void*, void*);

  template <class Signature>
  Signature* function(const char* name) const {
    return reinterpret_cast<Signature*>(dlsym(library_, name));
  }

  void* library_;
  void* (*create_)(int) = function<void*(int)>("createGraphContext");
  void (*delete_)(void*) = function<void(void*)>("deleteGraphContext");
  SetArray* setInput_ = function<SetArray>("setGraphContextInputArray");
  SetArray* setOutput_ = function<SetArray>("setGraphContextOutputArray");
  int (*execute_)(void*, Long, void*) = function<int(void*, Long, void*)>("execCustomOp2");

  Long hash_;
  std::array<Long, 6> shape_ = {1, kLength, 1, kFloat32Bits, 1, 'c'};
  std::array<float, kLength> x_ = {};
  std::array<float, kLength> y_ = {};
};

enum class Context { Prepared, Fresh };

void selu(benchmark::State& state, const char* path, Context kind) {
  void* library = path != nullptr ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : nullptr;
  if (library == nullptr)
    return state.SkipWithError(path != nullptr ? dlerror() : "LIBND4J is not set");

  SeluCall call(library);
  void* context = call.newContext();
  if (!call.run(context)) return state.SkipWithError("selu failed");

  const std::size_t before = sd::test::allocationCount();
  for ([[maybe_unused]] auto iteration : state) {
    if (kind == Context::Fresh) {
      call.deleteContext(context);
      context = call.newContext();
    }
    call.run(context);
  }

  state.counters["allocations"] = {static_cast<double>(sd::test::allocationCount() - before),
                                   benchmark::Counter::kAvgIterations};
  call.deleteContext(context);
}

BENCHMARK_CAPTURE(selu, ndops_prepared, NDOPS_LIBRARY, Context::Prepared);
BENCHMARK_CAPTURE(selu, ndops_fresh, NDOPS_LIBRARY, Context::Fresh);
BENCHMARK_CAPTURE(selu, libnd4j_prepared, std::getenv("LIBND4J"), Context::Prepared);
BENCHMARK_CAPTURE(selu, libnd4j_fresh, std::getenv("LIBND4J"), Context::Fresh);

}  // namespace
