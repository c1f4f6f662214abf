#include "abi.h"
#include "data_buffer.h"
#include "numbered/random.h"

namespace sd::libnd4j {
namespace {

template <class... Inputs>
void runRandom(int op, graph::RandomGenerator* generator, const void* extras, const NDArray& z,
               const Inputs&... inputs) {
  numbered::applyRandom(static_cast<random::Ops>(op), checked(generator, "random generator"),
                        inputs..., z, {extras, z.dataType()});
}

}  // namespace

LIBND4J_API void execRandom(Ignored, int op, graph::RandomGenerator* generator, BufferHandle* z,
                            const LongType* zInfo, Ignored, const void* extras) {
  guarded([&] { runRandom(op, generator, extras, writableArray(z, zInfo, "z")); });
}

LIBND4J_API void execRandom2(Ignored, int op, graph::RandomGenerator* generator, BufferHandle* x,
                             const LongType* xInfo, Ignored, BufferHandle* z, const LongType* zInfo,
                             Ignored, const void* extras) {
  guarded([&] {
    runRandom(op, generator, extras, writableArray(z, zInfo, "z"), validArray(x, xInfo, "x"));
  });
}

LIBND4J_API void execRandom3(Ignored, int op, graph::RandomGenerator* generator, BufferHandle* x,
                             const LongType* xInfo, Ignored, BufferHandle* y, const LongType* yInfo,
                             Ignored, BufferHandle* z, const LongType* zInfo, Ignored,
                             const void* extras) {
  guarded([&] {
    runRandom(op, generator, extras, writableArray(z, zInfo, "z"), validArray(x, xInfo, "x"),
              validArray(y, yInfo, "y"));
  });
}

}  // namespace sd::libnd4j
