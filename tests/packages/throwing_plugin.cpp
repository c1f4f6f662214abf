// Its op throws a type that the library has never seen, from the system's C++ runtime.
#include <ndops/op.h>

#include <exception>
#include <stdexcept>

namespace sd::ops {

struct PluginError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

OP_IMPL(throwing, 1, 1, true) {
  // With a runtime of its own, the library would leave the earlier calls' exceptions uncaught here.
  if (std::uncaught_exceptions() != 0) throw PluginError("there are two C++ runtimes");
  throw PluginError("thrown by the plugin");
}
DECLARE_SAME_TYPE(throwing)

DESCRIBE_OP(throwing) {
  op.summary("Always fails.").input("x").output("y");
}

}  // namespace sd::ops
