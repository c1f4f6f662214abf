#include "tools/calls.h"

#include <chrono>

#include "bindings/common/literals.h"
#include "bindings/common/named_arguments.h"
#include "tools/arrays.h"
#include "tools/literals.h"
#include "tools/loading.h"
#include "tools/op_text.h"
#include "tools/saving.h"

namespace ndops::cli {
namespace {

/// The op's arguments as they were typed.
struct Flags {
  bool has(const ndops_parameter& argument) const {
    return request.arguments.contains(argument.name);
  }

  void read(const ndops_parameter& argument, Arguments& arguments) const {
    for (const std::string& text : request.arguments.at(argument.name)) {
      const auto add = [&](auto value, const char* expected) {
        if (!value) {
          throw UsageError(op, std::string("--") + argument.name + " must be " + expected +
                                   ", got '" + text + "'");
        }
        arguments.add(argument, *value);
      };

      if (argument.holds_dtype) {
        add(dtypeNamed(text), "a dtype such as float32");
      } else if (argument.kind == NDOPS_FLOAT_ARGUMENT) {
        add(numberIn<double>(text), "a number");
      } else if (text == "true" || text == "false") {
        arguments.add(argument, text == "true" ? 1 : 0);
      } else {
        add(numberIn<std::int64_t>(text),
            argument.kind == NDOPS_BOOL_ARGUMENT ? "true or false" : "an integer");
      }
    }
  }

  const Op& op;
  const Request& request;
};

/// A call with its arguments, which can be run again and again.
class Runner {
 public:
  explicit Runner(const Request& request)
      : op(request.op),
        arguments_(op, Flags{op, request}),
        call_(make<Call>(ndops_call_new, op->name)) {
    if (!op.hasRoomFor(request.inputs.size())) {
      throw UsageError(op, "'" + request.inputs[op.inputs().size()] + "' is one input too many");
    }
    if (request.seed) check(ndops_call_seed(call_.get(), *request.seed));
    check(ndops_call_promote(call_.get(), true));
  }

  /// `madeUp` may give the array for a source, before that is taken for a literal or a file.
  void load(const std::vector<std::string>& sources,
            Array (*madeUp)(const std::string&) = nullptr) {
    std::vector<std::size_t> literals;
    for (const std::string& source : sources) {
      Array array = madeUp != nullptr ? madeUp(source) : nullptr;
      if (array == nullptr && isLiteral(source)) {
        literals.push_back(inputs.size());
        array = literalArray(source);
      }
      inputs.push_back(array != nullptr ? std::move(array) : loader_.load(source));
    }
    settleLiterals(op, inputs, literals);
  }

  void runInto(const std::vector<Array>& outputs) const {
    const ndops_arguments all = arguments_.with(inputs, outputs);
    check(ndops_call_run(call_.get(), &all));
  }

  std::vector<Array> run() const {
    runInto({});

    std::vector<Array> outputs;
    for (std::size_t k = 0; k < ndops_call_output_count(call_.get()); ++k) {
      outputs.push_back(make<Array>(ndops_call_output, call_.get(), k));
    }
    return outputs;
  }

  const Op op;
  std::vector<Array> inputs;

 private:
  Loader loader_;
  Arguments arguments_;
  Call call_;
};

std::vector<std::string> outputNames(const Op& op, std::size_t count) {
  std::vector<std::string> names;
  for (const ndops_parameter* output : op.outputs()) {
    const bool isVariadic = output->arity == NDOPS_VARIADIC;
    if (!isVariadic) names.emplace_back(output->name);

    for (std::size_t k = 0; isVariadic && k + op.outputs().size() <= count; ++k) {
      names.push_back(output->name + ("[" + std::to_string(k) + "]"));
    }
  }
  names.resize(count, "output");
  return names;
}

/// Null for a text that is no shape.
Array arrayShapedAs(const std::string& text) {
  const auto like = shapeIn(text, NDOPS_FLOAT32);
  return like ? randomArray(like->dtype, like->shape) : nullptr;
}

std::vector<std::string> defaultShapesFor(const Op& op) {
  std::vector<std::string> shapes;
  for (const ndops_parameter* input : op.inputs()) {
    if (input->arity != NDOPS_OPTIONAL) shapes.emplace_back("1024x1024");
  }
  return shapes;
}

std::int64_t bytesOf(const std::vector<Array>& arrays) {
  std::int64_t bytes = 0;
  for (const Array& array : arrays) {
    bytes += ndops_array_size(array.get()) * ndops_dtype_size(ndops_array_dtype(array.get()));
  }
  return bytes;
}

}  // namespace

std::vector<Output> run(const Request& request) {
  checkDestinations(request);
  Runner runner(request);
  runner.load(request.inputs);

  std::vector<Array> arrays = runner.run();
  const std::vector<std::string> names = outputNames(runner.op, arrays.size());
  std::vector<Output> outputs;
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    outputs.push_back({names[k], std::move(arrays[k]), ""});
  }

  if (!shareOut(request.outputs, outputs)) {
    throw UsageError(runner.op, "give one -o for each of its outputs: " + joined(names) +
                                    "; or one FILE.npz for all");
  }
  saveAll(outputs, request.compress);
  return outputs;
}

Timing bench(const Request& request) {
  Runner runner(request);
  const auto sources = request.inputs.empty() ? defaultShapesFor(runner.op) : request.inputs;
  runner.load(sources, arrayShapedAs);

  const std::vector<Array> outputs = runner.run();
  const auto timeOf = [&](std::int64_t calls) {
    const auto start = std::chrono::steady_clock::now();
    for (std::int64_t k = 0; k < calls; ++k) runner.runInto(outputs);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };

  // Batches of a millisecond hide the clock's own cost.
  std::int64_t batch = 1;
  while (timeOf(batch) < 1e-3) batch *= 2;

  std::vector<double> samples;
  for (double spent = 0; spent < request.seconds || samples.size() < 3;) {
    spent += samples.emplace_back(timeOf(batch));
  }
  std::sort(samples.begin(), samples.end());

  return {.op = runner.op.name(),
          .inputs = sources,
          .calls = batch * std::ssize(samples),
          .medianSeconds = samples[samples.size() / 2] / batch,
          .leastSeconds = samples.front() / batch,
          .bytes = bytesOf(runner.inputs) + bytesOf(outputs)};
}

}  // namespace ndops::cli
