// The registry's ops, as ndops.h describes them.
#pragma once

#include <string>
#include <vector>

#include "bindings/common/handles.h"
#include "bindings/common/suggestions.h"

namespace ndops {

inline std::vector<std::string> opNames() {
  const auto names = make<Handle<const char*, ndops_op_names_free>>(ndops_op_names);
  const auto entries = entriesOf(names.get());
  return {entries.begin(), entries.end()};
}

inline bool isArgument(const ndops_parameter& parameter) {
  return parameter.kind != NDOPS_INPUT && parameter.kind != NDOPS_OUTPUT;
}

class Op {
 public:
  using Parameters = std::vector<const ndops_parameter*>;

  /// The error for an unknown name suggests others.
  explicit Op(const std::string& name) {
    try {
      info_ = make<decltype(info_)>(ndops_op_describe, name.c_str());
    } catch (const Error& error) {
      throw std::invalid_argument(error.what() + suggestionsFor(name, opNames()));
    }

    for (const ndops_parameter* parameter : entriesOf(info_->parameters)) {
      Parameters& arrays = parameter->kind == NDOPS_INPUT ? inputs_ : outputs_;
      (isArgument(*parameter) ? arguments_ : arrays).push_back(parameter);
    }
  }

  const ndops_op_info* operator->() const { return info_.get(); }
  std::string name() const { return info_->name; }
  const Parameters& inputs() const { return inputs_; }
  const Parameters& outputs() const { return outputs_; }
  const Parameters& arguments() const { return arguments_; }

  /// Whether the description leaves room for this many inputs. An op without one takes any number.
  bool hasRoomFor(std::size_t inputCount) const {
    return inputCount <= inputs_.size() || hasVariadic(inputs_) ||
           entriesOf(info_->parameters).empty();
  }

  /// The parameter for input `index` of `count`. The op must describe at least one input.
  const ndops_parameter& inputAt(std::size_t index, std::size_t count) const {
    const auto variadic = std::ranges::find(inputs_, NDOPS_VARIADIC, &ndops_parameter::arity);
    const auto first = static_cast<std::size_t>(variadic - inputs_.begin());
    if (variadic == inputs_.end() || index < first) {
      return *inputs_[std::min(index, inputs_.size() - 1)];
    }

    // Those after a variadic one count from the end.
    const std::size_t fromEnd = count - index;
    return fromEnd < inputs_.size() - first ? *inputs_[inputs_.size() - fromEnd] : **variadic;
  }

  std::vector<std::string> argumentNames() const {
    std::vector<std::string> names;
    names.reserve(arguments_.size());
    for (const ndops_parameter* argument : arguments_) names.emplace_back(argument->name);
    return names;
  }

  static bool hasVariadic(const Parameters& parameters) {
    return std::ranges::count(parameters, NDOPS_VARIADIC, &ndops_parameter::arity) > 0;
  }

 private:
  Handle<ndops_op_info, ndops_op_info_free> info_;
  Parameters inputs_;
  Parameters outputs_;
  Parameters arguments_;
};

}  // namespace ndops
