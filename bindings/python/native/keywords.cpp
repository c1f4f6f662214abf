#include "bindings/python/native/keywords.h"

#include "bindings/python/native/arrays.h"

namespace ndops::python {
namespace {

class Keywords {
 public:
  Keywords(const Op& op, const nb::dict& keywords) : op_(op) {
    for (const auto [key, value] : keywords) {
      const ndops_parameter* argument = argumentNamed(nb::str(key).c_str());
      if (!value.is_none()) given_.push_back({argument, value});
    }
  }

  bool has(const ndops_parameter& argument) const {
    return std::ranges::count(given_, &argument, &Given::argument) > 0;
  }

  void read(const ndops_parameter& argument, Arguments& arguments) const {
    const nb::handle value = std::ranges::find(given_, &argument, &Given::argument)->value;
    if (argument.arity == NDOPS_VARIADIC && nb::isinstance<nb::iterable>(value)) {
      for (const nb::handle each : value) add(argument, each, arguments);
    } else {
      add(argument, value, arguments);
    }
  }

 private:
  struct Given {
    const ndops_parameter* argument;
    nb::handle value;
  };

  const ndops_parameter* argumentNamed(std::string_view name) const {
    for (const ndops_parameter* argument : op_.arguments()) {
      if (name == argument->name) return argument;
    }
    throw UsageError(op_, "there is no argument '" + std::string(name) + "'" +
                              suggestionsFor(name, op_.argumentNames()));
  }

  void add(const ndops_parameter& argument, nb::handle value, Arguments& arguments) const {
    const char* expected = "an integer of 64 bits";
    if (argument.holds_dtype && !PyLong_Check(value.ptr())) {
      arguments.add(argument, dtypeFrom(value));
    } else if (argument.kind == NDOPS_FLOAT_ARGUMENT) {
      expected = "a number";
      arguments.add(argument, PyFloat_AsDouble(value.ptr()));
    } else if (argument.kind == NDOPS_BOOL_ARGUMENT) {
      expected = "a bool";
      arguments.add(argument, PyFloat_AsDouble(value.ptr()));
    } else {
      arguments.add(argument, PyLong_AsLongLong(value.ptr()));
    }
    if (PyErr_Occurred() == nullptr) return;

    PyErr_Clear();
    throw UsageError(op_, std::string(argument.name) + " must be " + expected + ", got " +
                              nb::repr(value).c_str());
  }

  const Op& op_;
  std::vector<Given> given_;
};

}  // namespace

Arguments argumentsFrom(const Op& op, const nb::dict& keywords) {
  return {op, Keywords(op, keywords)};
}

}  // namespace ndops::python
