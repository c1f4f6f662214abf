#include "harness/calls.h"

#include "harness/arrays.h"
#include "ndops/op_registrator.h"

namespace sd::test {

ops::DeclarableOp& opNamed(std::string_view name) {
  return ops::OpRegistrator::getInstance().requireOperation(name);
}

void load(Context& block, const Call& call) {
  for (int k = 0; k < std::ssize(call.inputs); ++k) {
    block.setInput(k, call.sparesInputs ? call.inputs[k].dup() : call.inputs[k].view());
  }
  block.setTArguments(call.floats);
  block.setIArguments(call.ints);
  block.setBArguments(call.bools);
  block.setDArguments(call.dtypes);
  block.setRng(RandomGenerator(119, 5));
}

void execute(std::string_view op, Context& block) {
  if (opNamed(op).execute(&block) != Status::OK) throw Error(block.failure());
}

Arrays runAll(std::string_view op, const Call& call) {
  Context block;
  load(block, call);
  execute(op, block);

  Arrays outputs;
  for (int k = 0; k < block.outputCount(); ++k) outputs.push_back(block.output(k).view());
  return outputs;
}

NDArray run(std::string_view op, const Call& call) {
  return std::move(runAll(op, call).at(0));
}

std::optional<Arrays> tryRun(std::string_view op, const Call& call) {
  try {
    return runAll(op, call);
  } catch (const Error&) {
    return std::nullopt;
  }
}

void runInto(std::string_view op, const Call& call, const Arrays& outputs) {
  Context block;
  load(block, call);
  for (int k = 0; k < std::ssize(outputs); ++k) block.setOutput(k, outputs[k].view());
  execute(op, block);
}

testing::AssertionResult refuses(std::string_view op, const Call& call, std::string_view cause) {
  const std::string prefix = *opNamed(op).getOpName() + ": ";
  try {
    runAll(op, call);
  } catch (const Error& error) {
    const std::string_view text = error.what();
    if (text.starts_with(prefix) && text.find(cause) != std::string_view::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "the message is: " << text;
  }
  return testing::AssertionFailure() << "the call succeeded";
}

std::string textOf(const Call& call) {
  std::string text = "the call with";
  for (const NDArray& input : call.inputs) text += "\n  input " + textOf(input);

  const auto append = [&](const char* kind, const auto& arguments) {
    if (!arguments.empty()) text += std::string("\n  ") + kind + testing::PrintToString(arguments);
  };
  append("floats ", call.floats);
  append("ints ", call.ints);
  append("bools ", call.bools);
  append("dtypes ", call.dtypes);
  return text;
}

}  // namespace sd::test
