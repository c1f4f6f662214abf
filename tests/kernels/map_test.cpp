#include "kernels/elementwise/map.h"

#include "formulas/arithmetic.h"
#include "formulas/power.h"
#include "harness/op_test.h"
#include "harness/settings.h"

namespace sd::test {
namespace {

/// Expects what the same formula gives when `y` is spelled out at the size of `x`.
void expectAsIfDense(const kernels::MapKernel& formula, const NDArray& x, const NDArray& y) {
  const NDArray dense = views::broadcast(y, x.dims()).dup('c');
  const NDArray expected = kernels::mapped(formula, {x, dense});
  EXPECT_TRUE(isClose(kernels::mapped(formula, {x, y}), expected, 0));

  const NDArray inPlace = x.dup();
  kernels::map(formula, {inPlace, y}, {inPlace});
  EXPECT_TRUE(isClose(inPlace, expected, 0));
}

TEST(Map, BroadcastsRowsAndColumnsOfAnyLengthAndType) {
  for (const DataType type : {FLOAT32, DOUBLE, INT16}) {
    for (const DataType otherType : {type, INT64}) {
      Sampler s(0, type);
      Sampler other(0, otherType);
      for (const LongType columns : {3, 16, 37, 96, 101, 1100}) {
        SCOPED_TRACE(columns);
        const NDArray x = s.data({70, columns}, 1, 3);
        forEachVectorTarget([&] {
          for (const auto* formula : {&formula::subtract, &formula::power}) {
            expectAsIfDense(*formula, x, other.data({columns}, 1, 3));
            expectAsIfDense(*formula, x, other.data({70, 1}, 1, 3));
          }
        });
      }
    }
  }
}

}  // namespace
}  // namespace sd::test
