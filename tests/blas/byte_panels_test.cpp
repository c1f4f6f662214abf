#include "blas/integer/byte_panels.h"

#include <random>

#include "blas/integer_paths.h"
#include "ndops/views.h"

namespace sd::test {
namespace {

struct ByteCase {
  LongType rows;
  LongType inputs;
  LongType outputs;
  int lowestLevel;
  int leastWeight;
  int mostWeight;
};

void checkBytePanels(const ByteCase& sizes, DataType type, bool areOutputsFirst) {
  const LongType inputs = sizes.inputs;
  const LongType outputs = sizes.outputs;
  const int shift = type == UINT8 ? 128 : 0;
  std::mt19937 random(inputs);

  std::vector<int> weights(inputs * outputs);
  std::vector<std::uint8_t> levels;
  for (int& weight : weights) {
    weight = std::uniform_int_distribution(sizes.leastWeight, sizes.mostWeight)(random);
    levels.push_back(static_cast<std::uint8_t>(weight + shift));
  }
  const NDArray b(levels.data(), areOutputsFirst ? Shape(type, {outputs, inputs}, {1, outputs}, 'f')
                                                 : Shape(type, {inputs, outputs}));
  const auto slab = [&](LongType top, LongType count) { return views::slice(b, 0, top, count); };
  const blas::BytePanels panels({b.shape(), areOutputsFirst, slab}, blas::Lifetime::OneCall);

  std::vector<std::uint8_t> a(sizes.rows * panels.depth());
  for (auto& level : a) level = std::uniform_int_distribution(sizes.lowestLevel, 255)(random);

  const LongType stride = panels.count() * panels.width();
  std::vector<std::int32_t> sums(sizes.rows * stride, 1);
  for (LongType panel = 0; panel < panels.count(); ++panel) {
    panels.multiply({a.data(), sizes.rows, inputs, panels.depth()}, panel,
                    sums.data() + panel * panels.width(), stride);
  }

  std::vector<std::int32_t> expected(sums.size());
  std::vector<std::int32_t> columnSums(stride);
  for (LongType k = 0; k < inputs * outputs; ++k) {
    columnSums[k % outputs] += weights[k];
    for (LongType i = 0; i < sizes.rows; ++i) {
      expected[i * stride + k % outputs] += a[i * panels.depth() + k / outputs] * weights[k];
    }
  }
  EXPECT_EQ(sums, expected);
  EXPECT_TRUE(std::equal(columnSums.begin(), columnSums.end(), panels.columnSums()));

  std::vector<std::uint8_t> unpacked(levels.size());
  panels.unpack({0, inputs, 0, outputs},
                blas::planeOf<std::uint8_t>({unpacked.data(), inputs, outputs, outputs}));
  EXPECT_EQ(unpacked, levels);
}

TEST(BytePanels, SumsAreExactOnEveryPath) {
  const ByteCase cases[] = {{1, 1, 1, 0, -128, 127},    {2, 13, 70, 0, -128, 127},
                            {3, 64, 16, 255, 127, 127}, {4, 40, 65, 255, -128, -128},
                            {5, 100, 33, 250, -40, 40}, {6, 24, 128, 255, 30, 35},
                            {17, 31, 20, 0, -128, 127}, {7, 16, 64, 255, -33, -31}};
  forEachIntegerPath([&] {
    for (const ByteCase& sizes : cases) {
      SCOPED_TRACE(sizes.rows);
      for (const DataType type : {INT8, UINT8}) {
        checkBytePanels(sizes, type, false);
        checkBytePanels(sizes, type, true);
      }
    }
  });
}

}  // namespace
}  // namespace sd::test
