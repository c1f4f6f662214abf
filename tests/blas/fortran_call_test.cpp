#include <lapack.h>

#include "blas/lapack/fortran_call.h"
#include "harness/op_test.h"

namespace sd::test {
namespace {

TEST(CallFortran, TurnsLapacksComplaintIntoAnError) {
  const int negative = -1;
  float element = 0;
  int pivot = 0;
  int info = 0;

  try {
    blas::callFortran(
        [&] { LAPACK_sgetrf2(&negative, &negative, &element, &negative, &pivot, &info); });
    ADD_FAILURE() << "it was not refused";
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "LAPACK's SGETRF2 refuses its argument 1");
  }
}

}  // namespace
}  // namespace sd::test
