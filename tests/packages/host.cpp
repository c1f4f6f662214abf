// A host that has a BLAS and a LAPACK of its own, and calls an op before main. It prints "4 3",
// and then twice the error of the op in throwing_plugin.cpp, whose path it is given.
#include <ndops/ndops.h>
#include <ops/declarable/CustomOperations.h>

#include <cstdlib>
#include <iostream>

// The link fails if the library defines these globally too, and the run if it calls them.
#define HOST_ROUTINE(name) \
  extern "C" void name() { \
    std::abort();          \
  }

HOST_ROUTINE(sgemm_)
HOST_ROUTINE(dgemm_)
HOST_ROUTINE(dgesdd_)
HOST_ROUTINE(ilaenv_)
HOST_ROUTINE(lsame_)
HOST_ROUTINE(xerbla_)
HOST_ROUTINE(_gfortran_concat_string)

namespace {

sd::ResultSet singularValues() {
  sd::NDArray matrix('c', {2, 2}, {0, 3, 4, 0}, sd::DOUBLE);
  return sd::ops::svd().evaluate({&matrix}, {0, 0, 16});
}

const sd::ResultSet kBeforeMain = singularValues();

}  // namespace

int main(int /*count*/, char** arguments) {
  const sd::NDArray& values = *kBeforeMain.at(0);
  std::cout << values.e<double>(0) << ' ' << values.e<double>(1) << '\n';

  sd::ops::loadPlugin(arguments[1]);
  ndops_call* call = nullptr;
  if (ndops_call_new("throwing", &call) != nullptr) return EXIT_FAILURE;

  const std::int64_t length = 1;
  ndops_array* x = nullptr;
  if (ndops_array_new(NDOPS_FLOAT32, 1, &length, &x) != nullptr) return EXIT_FAILURE;

  ndops_arguments inputs = {};
  inputs.inputs = &x;
  inputs.input_count = 1;
  for (int round = 0; round < 2; ++round) {
    std::cout << ndops_error_message(ndops_call_run(call, &inputs)) << '\n';
  }
}
