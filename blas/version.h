#pragma once

#include <string>

namespace sd::blas {

/// The BLAS and LAPACK in use, as one line for people to read.
std::string version();

}  // namespace sd::blas
