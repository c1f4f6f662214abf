// The shapes and dtypes that the op reference gives are those of real calls, as far as a program
// can read them: "like NAME", a dtype's name, and the rank, numbers and symbols of "[..., M, 2]".
#include <algorithm>
#include <map>
#include <memory>
#include <regex>

#include "every_op/generic_test.h"
#include "ndops/ndops.h"

namespace sd::test {
namespace {

using Info = std::unique_ptr<ndops_op_info, decltype(&ndops_op_info_free)>;
using Parameters = std::vector<const ndops_parameter*>;

Info describe(const std::string& op) {
  ndops_op_info* info = nullptr;
  EXPECT_EQ(ndops_op_describe(op.c_str(), &info), nullptr);
  return {info, &ndops_op_info_free};
}

Parameters parametersOf(const Info& info, ndops_parameter_kind kind) {
  Parameters chosen;
  for (const ndops_parameter* const* each = info->parameters; *each != nullptr; ++each) {
    if ((*each)->kind == kind) chosen.push_back(*each);
  }
  return chosen;
}

/// The arrays of a call by their names, and the extents that the symbols have stood for so far.
class NamedArrays {
 public:
  /// Stops where the position of an array no longer says which parameter it is.
  void add(const Parameters& parameters, const Arrays& arrays) {
    const bool isWhole = arrays.size() == parameters.size();
    for (std::size_t k = 0; k < std::min(parameters.size(), arrays.size()); ++k) {
      const bool mayBeSkipped =
          std::any_of(parameters.begin() + k + 1, parameters.end(),
                      [](auto* later) { return later->arity == NDOPS_REQUIRED; });
      if (parameters[k]->arity == NDOPS_OPTIONAL && !isWhole && mayBeSkipped) return;

      arrays_[parameters[k]->name] = &arrays[k];
      listed_.push_back(parameters[k]);
      if (parameters[k]->arity == NDOPS_VARIADIC) return;
    }
  }

  void expectAsDescribed() {
    for (const ndops_parameter* parameter : listed_) {
      const NDArray& array = *arrays_[parameter->name];
      SCOPED_TRACE(std::string(parameter->name) + " is described as " + parameter->shape + ", " +
                   parameter->dtype);
      expectDtype(array, parameter->dtype);
      if (!array.shape().isShapeless()) expectShape(array, parameter->shape);
    }
  }

 private:
  const NDArray* modelIn(const std::string& text) const {
    const auto found = text.starts_with("like ") ? arrays_.find(text.substr(5)) : arrays_.end();
    return found != arrays_.end() ? found->second : nullptr;
  }

  void expectDtype(const NDArray& array, const std::string& text) const {
    static const std::regex oneWord("\\w+");
    const char* name = ndops_dtype_name(array.dataType());
    if (const NDArray* model = modelIn(text)) {
      EXPECT_STREQ(name, ndops_dtype_name(model->dataType()));
    } else if (std::regex_match(text, oneWord)) {
      EXPECT_EQ(name, text);
    }
  }

  void expectShape(const NDArray& array, const std::string& text) {
    static const std::regex list(R"(\[(\.\.\.,? ?)?([^\[\]().]*)\])");
    static const std::regex entry("[^, ][^,]*");

    std::smatch parts;
    if (const NDArray* model = modelIn(text)) {
      EXPECT_TRUE(array.isSameShape(*model));
    } else if (std::regex_match(text, parts, list)) {
      const std::vector<std::string> extents(
          std::sregex_token_iterator(parts[2].first, parts[2].second, entry), {});
      const int leading = array.rankOf() - static_cast<int>(extents.size());
      ASSERT_TRUE(parts[1].matched ? leading >= 0 : leading == 0) << "rank " << array.rankOf();

      for (int k = 0; k < std::ssize(extents); ++k)
        expectExtent(array.sizeAt(leading + k), extents[k]);
    }
  }

  void expectExtent(LongType extent, const std::string& text) {
    static const std::regex number("\\d+");
    static const std::regex symbol("\\w+");
    if (std::regex_match(text, number)) {
      EXPECT_EQ(extent, std::stoll(text));
    } else if (std::regex_match(text, symbol)) {
      EXPECT_EQ(extent, extents_.emplace(text, extent).first->second) << text;
    }
  }

  std::map<std::string, const NDArray*> arrays_;
  Parameters listed_;
  std::map<std::string, LongType> extents_;
};

bool canRun(const std::string& op) {
  return opNamed(op).signature().kind() != ops::OpKind::Logic;
}

GENERIC_TEST(DescribesItsOutputs, canRun) {
  const Info info = describe(op);
  for (const ndops_parameter* output : parametersOf(info, NDOPS_OUTPUT)) {
    EXPECT_STRNE(output->shape, "") << output->name;
    EXPECT_STRNE(output->dtype, "") << output->name;
  }
}

GENERIC_TEST(HasTheDescribedShapesAndDtypes, hasSamples) {
  const Info info = describe(op);
  for (const Sample& sample : usualSamples(op)) {
    SCOPED_TRACE(textOf(sample.call));
    const Arrays outputs = runAll(op, sample.call);

    NamedArrays arrays;
    arrays.add(parametersOf(info, NDOPS_INPUT), sample.call.inputs);
    arrays.add(parametersOf(info, NDOPS_OUTPUT), outputs);
    arrays.expectAsDescribed();
  }
}

}  // namespace
}  // namespace sd::test
