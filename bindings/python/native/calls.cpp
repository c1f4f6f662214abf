#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <random>

#include "bindings/common/literals.h"
#include "bindings/python/native/arrays.h"
#include "bindings/python/native/keywords.h"
#include "bindings/python/native/parts.h"

namespace ndops::python {
namespace {

std::optional<std::uint64_t> comingSeed;
std::mt19937_64 laterSeeds;

/// Whether `run` can have the call as it is, which spares Python's slower preparation.
bool takesDirectly(const Op& op, const nb::tuple& inputs, const nb::dict& keywords) {
  const std::size_t count = inputs.size();
  for (std::size_t k = 0; k < count; ++k) {
    if (!isShareable(PyTuple_GET_ITEM(inputs.ptr(), k))) return false;
  }
  if (count < op.inputs().size() && op.inputs()[count]->arity == NDOPS_REQUIRED) return false;

  const auto isNamed = [&](const ndops_parameter* input) { return keywords.contains(input->name); };
  return op.hasRoomFor(count) &&
         (keywords.size() == 0 || std::ranges::none_of(op.inputs(), isNamed));
}

std::vector<Array> inputsOf(const Op& op, const nb::tuple& objects) {
  std::vector<Array> inputs;
  inputs.reserve(objects.size());
  for (const nb::handle object : objects) {
    const auto* described =
        inputs.size() < op.inputs().size() ? op.inputs()[inputs.size()] : nullptr;
    const bool isChanged = described != nullptr && described->is_changed;
    inputs.push_back(arrayOver(object, isChanged, isChanged ? described->name : "an input"));
  }
  return inputs;
}

/// An array for an op that gives one, and else a tuple.
nb::object resultOf(const Op& op, const Call& call) {
  const std::size_t count = ndops_call_output_count(call.get());
  const auto output = [&](std::size_t k) {
    return numpyArrayOf(make<Array>(ndops_call_output, call.get(), k));
  };
  if (count == 1 && !Op::hasVariadic(op.outputs())) return output(0);

  nb::list outputs;
  for (std::size_t k = 0; k < count; ++k) outputs.append(output(k));
  return nb::tuple(outputs);
}

/// `literals` are the positions of the inputs that were Python's own numbers or lists.
nb::object run(const Op& op, const nb::tuple& inputObjects, const nb::dict& keywords,
               const nb::tuple& outputObjects, const std::vector<std::size_t>& literals) {
  const Arguments arguments = argumentsFrom(op, keywords);
  std::vector<Array> inputs = inputsOf(op, inputObjects);
  settleLiterals(op, inputs, literals);

  std::vector<Array> outputs;
  for (const nb::handle object : outputObjects) {
    outputs.push_back(object.is_none() ? nullptr : arrayOver(object, true, "out"));
  }

  const auto call = make<Call>(ndops_call_new, op->name);
  check(ndops_call_promote(call.get(), true));
  if (const auto seed = nextSeed()) check(ndops_call_seed(call.get(), *seed));
  {
    const nb::gil_scoped_release released;
    const ndops_arguments all = arguments.with(inputs, outputs);
    check(ndops_call_run(call.get(), &all));
  }
  return resultOf(op, call);
}

/// The inputs as `run` would give them to the op.
nb::tuple settle(const Op& op, const nb::tuple& objects, const std::vector<std::size_t>& literals) {
  std::vector<Array> inputs = inputsOf(op, objects);
  settleLiterals(op, inputs, literals);

  nb::list settled;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    // The others only borrow their objects' memory.
    const bool isLiteral = std::ranges::count(literals, k) > 0;
    settled.append(isLiteral
                       ? numpyArrayOf(converted(inputs[k], ndops_array_dtype(inputs[k].get())))
                       : nb::object(objects[k]));
  }
  return nb::tuple(settled);
}

/// The fields of an InputRule, for each of `count` inputs.
nb::list inputRules(const Op& op, std::size_t count) {
  nb::list rules;
  for (std::size_t k = 0; k < count && !op.inputs().empty(); ++k) {
    const ndops_parameter& input = op.inputAt(k, count);
    nb::list dtypes;
    for (const ndops_dtype dtype : entriesOf(input.dtypes)) dtypes.append(ndops_dtype_name(dtype));
    rules.append(nb::make_tuple(dtypes, input.is_operand, input.holds_indices,
                                input.arity == NDOPS_OPTIONAL));
  }
  return rules;
}

}  // namespace

std::optional<std::uint64_t> nextSeed() {
  return comingSeed ? std::exchange(comingSeed, laterSeeds()) : std::nullopt;
}

void defineCalls(nb::module_& module) {
  nb::class_<Op>(module, "Op")
      .def(nb::init<const std::string&>())
      .def("takes_directly", takesDirectly)
      .def("settle", settle)
      .def("input_rules", inputRules)
      .def("run", run);

  module.def("is_shareable", isShareable);
  module.def("from_dlpack", numpyArrayFromDlpack);
  module.def(
      "seed",
      [](std::optional<std::uint64_t> seed) {
        comingSeed = seed;
        laterSeeds.seed(seed.value_or(0));
      },
      nb::arg("seed").none(), "Makes the random ops from here on repeatable. None undoes that.");
}

}  // namespace ndops::python
