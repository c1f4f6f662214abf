// The C++ headers need C++20. pkg-config leaves -std= to the program, which may want a later one.
#pragma once

#if __cplusplus < 202002L
#error "ndops's C++ headers need C++20 or later: compile with -std=c++20"
// Only a missing file stops the compiler, before pages of errors bury the one above.
#include "compile with -std=c++20"
#endif
