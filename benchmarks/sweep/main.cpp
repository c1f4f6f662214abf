// Times every op on its first test sample, grown large: in float32, in float64, on strided views
// and at ten times the size. Usage: sweep path/to/libnd4jcpu.so [OP...]
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "abi_library.h"
#include "every_op/generic_test.h"
#include "ndops/op_registrator.h"
#include "ndops/views.h"
#include "timing.h"

namespace sd::sweep {
namespace {

using test::Arrays;
using test::Call;

constexpr LongType kElements = 300'000;
constexpr LongType kLargestSize = 1 << 22;
constexpr double kSlowSeconds = 0.01;

enum class Variant { Float32, Float64, Strided };

/// A sample's size parameter, and what it comes to.
struct Size {
  LongType n = 4;
  LongType elements = 0;
  double seconds = 0;
};

NDArray withGaps(const NDArray& array) {
  if (array.rankOf() == 0 || array.isEmpty() || array.isS()) return array;

  Dims dims = array.dims();
  dims.back() *= 2;
  NDArray view = views::slice(NDArray('c', dims, array.dataType()), array.rankOf() - 1, 0,
                              array.sizeAt(-1), 2);
  view.assign(array);
  return view;
}

Call callOf(const std::string& op, LongType n, Variant variant) {
  auto samples =
      variant == Variant::Float64 ? test::samplesOf(op, n, DOUBLE) : test::usualSamples(op, n);
  Call call = std::move(samples.at(0).call);
  for (NDArray& input : call.inputs) {
    if (variant == Variant::Strided) input = withGaps(input);
  }
  return call;
}

/// The first size from `size` on that has `elements`, or at which a call takes `seconds`.
Size grown(const AbiLibrary& ndops, const std::string& op, Size size, LongType elements,
           double seconds) {
  while (size.elements < elements && size.seconds < seconds && size.n < kLargestSize) {
    size.n += size.elements * 8 < elements ? size.n : size.n / 3;
    const Call call = callOf(op, size.n, Variant::Float32);
    const Arrays outputs = test::runAll(op, call);

    size.elements = 0;
    for (const NDArray& array : call.inputs) size.elements += array.lengthOf();
    for (const NDArray& array : outputs) size.elements += array.lengthOf();
    if (size.elements * 20 > elements) size.seconds = ndops.time(op, call, outputs);
  }
  return size;
}

void printRow(const AbiLibrary& ndops, const AbiLibrary& libnd4j, const std::string& op) {
  const auto size = inIsolation(20, [&] { return grown(ndops, op, {}, kElements, kSlowSeconds); });
  if (!size || size->seconds == 0) {
    std::printf("%-44s has no large sample\n", op.c_str());
    return;
  }
  std::printf("%-44s %9lld %9.1f", op.c_str(), size->elements, size->seconds * 1e6);

  for (const Variant variant : {Variant::Float32, Variant::Float64, Variant::Strided}) {
    const auto timeOn = [&](const AbiLibrary& library) {
      return inIsolation(5, [&] {
        const Call call = callOf(op, size->n, variant);
        return library.time(op, call, test::runAll(op, call));
      });
    };
    const auto theirs = timeOn(libnd4j);
    const auto ours = theirs ? timeOn(ndops) : std::nullopt;
    ours ? std::printf(" %9.2f", *theirs / *ours) : std::printf(" %9s", "-");
  }

  const auto larger =
      inIsolation(30, [&] { return grown(ndops, op, *size, 10 * size->elements, 1); });
  const auto costOf = [](const Size& at) { return at.seconds / static_cast<double>(at.elements); };
  larger ? std::printf(" %9.2f\n", costOf(*larger) / costOf(*size)) : std::printf(" %9s\n", "-");
}

void printTable(const char* libnd4jPath, std::vector<std::string> names) {
  const AbiLibrary ndops(NDOPS_LIBRARY);
  const AbiLibrary libnd4j(libnd4jPath);
  if (names.empty()) {
    for (const char* name : ops::OpRegistrator::getInstance().getAllNames()) {
      if (*test::opNamed(name).getOpName() == name && test::hasSamples(name))
        names.emplace_back(name);
    }
  }

  std::puts("The middle columns are libnd4j's time over ours; a dash means that it has no answer.");
  std::puts("Growth is the time per element at ten times the size, over that at this size.");
  std::printf("%-44s %9s %9s %9s %9s %9s %9s\n", "op", "elements", "us", "float32", "float64",
              "strided", "growth");
  for (const std::string& op : names) {
    printRow(ndops, libnd4j, op);
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace sd::sweep

int main(int argc, char** argv) try {
  sd::require(argc > 1, "usage: sweep path/to/libnd4jcpu.so [OP...]");
  sd::sweep::printTable(argv[1], {argv + 2, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
