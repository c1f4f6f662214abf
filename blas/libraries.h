#pragma once

#include <string>

namespace sd::blas {

/// The vendor libraries that this process has loaded, as one line for people to read, such as
/// "OpenBLAS 0.3.21 (Haswell kernels, OpenMP), oneDNN 2.6.3".
const std::string& librariesInUse();

}  // namespace sd::blas
