#include "abi_library.h"

#include <dlfcn.h>

#include "ndops/op_registrator.h"
#include "timing.h"

namespace sd::sweep {

// Both libraries have a namespace sd, and each must find its own.
AbiLibrary::AbiLibrary(const char* path) : handle_(dlopen(path, RTLD_NOW | RTLD_DEEPBIND)) {
  if (handle_ == nullptr) fail("{}", dlerror());
}

template <class Result, class... Parameters>
Result AbiLibrary::invoke(const char* function, Parameters... arguments) const {
  return reinterpret_cast<Result (*)(Parameters...)>(dlsym(handle_, function))(arguments...);
}

double AbiLibrary::time(const std::string& op, const test::Call& call,
                        const test::Arrays& outputs) const {
  const std::string listing = std::string(";") + invoke<const char*>("getAllCustomOps");
  require(listing.find(";" + op + ":") != std::string::npos, "there is no op named '{}'", op);

  void* context = invoke<void*>("createGraphContext", 1);
  const auto setArrays = [&](const char* setter, const test::Arrays& arrays) {
    for (int k = 0; k < std::ssize(arrays); ++k) {
      invoke(setter, context, k, arrays[k].bytes(), arrays[k].shapeInfo(), nullptr, nullptr);
    }
  };
  const auto setArguments = [&](const char* setter, const auto& values) {
    invoke(setter, context, values.data(), static_cast<int>(values.size()));
  };
  setArrays("setGraphContextInputArray", call.inputs);
  setArrays("setGraphContextOutputArray", outputs);
  setArguments("setGraphContextTArguments", call.floats);
  setArguments("setGraphContextIArguments", call.ints);
  setArguments("setGraphContextBArguments",
               std::vector<char>(call.bools.begin(), call.bools.end()));
  setArguments("setGraphContextDArguments", call.dtypes);

  const auto execute =
      reinterpret_cast<int (*)(void*, LongType, void*)>(dlsym(handle_, "execCustomOp2"));
  const LongType hash = ops::hashOfName(op);
  const double seconds =
      bestTime([&] { require(execute(nullptr, hash, context) == 0, "refused"); });
  invoke("deleteGraphContext", context);
  return seconds;
}

}  // namespace sd::sweep
