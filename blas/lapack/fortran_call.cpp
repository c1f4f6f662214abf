#include "blas/lapack/fortran_call.h"

#include <csetjmp>
#include <exception>

namespace sd::blas {
namespace {

struct Call {
  std::jmp_buf exit;
  std::exception_ptr failure;
};

// Calls do not nest: nothing that LAPACK calls goes back into it through callFortran.
constinit thread_local Call* current = nullptr;

}  // namespace

// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)

void callFortran(FunctionRef<void()> routine) {
  Call call;
  current = &call;
  if (setjmp(call.exit) == 0) routine();

  current = nullptr;
  if (call.failure) std::rethrow_exception(call.failure);
}

void calledFromFortran(FunctionRef<void()> body) noexcept {
  try {
    body();
    return;
  } catch (...) {
    current->failure = std::current_exception();
  }
  std::longjmp(current->exit, 1);
}

// NOLINTEND(modernize-avoid-setjmp-longjmp)

}  // namespace sd::blas
