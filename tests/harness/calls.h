// Calling ops in tests:
//
//   const NDArray y = run("elu", {.inputs = {x}, .floats = {0.5}});
#pragma once

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ndops/declarable_op.h"

namespace sd::test {

using Arrays = std::vector<NDArray>;

/// Copying a call copies its inputs' elements, and so makes them dense: move a view into it.
struct Call {
  Arrays inputs = {};
  std::vector<double> floats = {};
  std::vector<LongType> ints = {};
  std::vector<bool> bools = {};
  std::vector<DataType> dtypes = {};

  /// For an op that writes to its inputs: each run then gets copies of them.
  bool sparesInputs = false;
};

ops::DeclarableOp& opNamed(std::string_view name);

/// Puts the call, and a generator with a fixed seed, into `block`.
void load(Context& block, const Call& call);

/// Runs a loaded context. Any refusal is an sd::Error.
void execute(std::string_view op, Context& block);

/// The outputs, which the library allocates.
Arrays runAll(std::string_view op, const Call& call);

/// The first output.
NDArray run(std::string_view op, const Call& call);

/// As runAll, but nothing if the op refuses.
std::optional<Arrays> tryRun(std::string_view op, const Call& call);

/// Writes into the caller's arrays.
void runInto(std::string_view op, const Call& call, const Arrays& outputs);

/// The op refuses the call, in a message that starts with its name and contains `cause`.
testing::AssertionResult refuses(std::string_view op, const Call& call, std::string_view cause);

std::string textOf(const Call& call);

}  // namespace sd::test
