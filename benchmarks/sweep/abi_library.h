#pragma once

#include <string>

#include "harness/calls.h"

namespace sd::sweep {

/// ndops or libnd4j, through the C ABI that they share.
class AbiLibrary {
 public:
  /// Throws if it cannot be opened.
  explicit AbiLibrary(const char* path);

  /// Seconds for the call on a prepared context. Throws if the op is missing or refuses.
  double time(const std::string& op, const test::Call& call, const test::Arrays& outputs) const;

 private:
  template <class Result = void, class... Parameters>
  Result invoke(const char* function, Parameters... arguments) const;

  void* handle_;
};

}  // namespace sd::sweep
