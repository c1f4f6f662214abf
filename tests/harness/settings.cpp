#include <cstdlib>

namespace {

/// A test that asks for several threads must get them, however busy the machine is.
[[gnu::constructor]] void keepTeamsWhole() {
  setenv("OMP_DYNAMIC", "false", 1);
}

}  // namespace
