// Sums the rows of a matrix.
//   cmake -B build && cmake --build build && build/sums
#include <ops/declarable/CustomOperations.h>

#include <iostream>

int main() try {
  sd::NDArray x('c', {2, 3}, {1, 2, 3, 4, 5, 6});

  sd::ops::reduce_sum op;
  sd::ResultSet results = op.evaluate({&x}, {1});

  const sd::NDArray& sums = *results.at(0);
  std::cout << sums.e<float>(0) << ' ' << sums.e<float>(1) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
