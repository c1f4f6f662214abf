// No exception may unwind through LAPACK's frames, and LAPACK cannot be told that the BLAS under it
// has run out of memory. Its frames own nothing, though, so a failure can jump over them.
#pragma once

#include "ndops/function_ref.h"

namespace sd::blas {

/// Runs `routine`, which calls LAPACK and has no local with a destructor. Throws what any
/// `calledFromFortran` inside it threw.
void callFortran(FunctionRef<void()> routine);

/// For the body of a function that LAPACK calls. If it throws, this does not return.
void calledFromFortran(FunctionRef<void()> body) noexcept;

}  // namespace sd::blas
