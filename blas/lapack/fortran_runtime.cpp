// What LAPACK needs besides the BLAS, in place of libgfortran.
#include <algorithm>
#include <cstddef>
#include <string_view>

#include "blas/lapack/fortran_call.h"
#include "ndops/error.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

/// LAPACK's own would print and stop the process. Fortran passes a text's length last.
void xerbla_(const char* routine, const int& argument, std::size_t length) {
  sd::blas::calledFromFortran([&] {
    sd::require(false, "LAPACK's {} refuses its argument {}", std::string_view(routine, length),
                argument);
  });
}

/// Fortran's texts have fixed lengths, and are padded with blanks.
void _gfortran_concat_string(std::size_t length, char* text, std::size_t firstLength,
                             const char* first, std::size_t secondLength, const char* second) {
  char* const end = text + length;
  text = std::copy_n(first, std::min(firstLength, length), text);
  text = std::copy_n(second, std::min<std::size_t>(secondLength, end - text), text);
  std::fill(text, end, ' ');
}
}
// NOLINTEND(bugprone-reserved-identifier)
