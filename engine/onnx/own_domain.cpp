#include "engine/onnx/own_domain.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/saving/elements.h"

namespace sd::engine {
namespace {

std::vector<double> floatsOf(const Lowering& node) {
  if (!node.hasAttribute("doubles")) return node.floatsAttribute("floats");

  const NDArray doubles = node.tensorAttribute("doubles");
  require(doubles.dataType() == DOUBLE && !node.hasAttribute("floats"),
          "the attribute doubles must be a tensor of float64, in place of the attribute floats");
  return {doubles.data<double>(), doubles.data<double>() + doubles.lengthOf()};
}

}  // namespace

void requireKnownOwnVersion(std::span<const proto::Opset> opsets) {
  for (const auto& [domain, version] : opsets) {
    require(domain != kOwnDomain || version <= kOwnVersion,
            "it uses version {} of {}, and this ndops knows up to {}: upgrade ndops", version,
            kOwnDomain, kOwnVersion);
  }
}

bool fitsAttribute(double number) {
  return !std::isfinite(number) || (std::abs(number) <= std::numeric_limits<float>::max() &&
                                    static_cast<float>(number) == number);
}

proto::Attributes attributesOf(const Arguments& arguments) {
  const auto& [floats, ints, bools, dtypes] = arguments;
  proto::Attributes attributes;
  if (!std::ranges::all_of(floats, fitsAttribute)) {
    attributes.tensor("doubles", tensorOf(NDArray('c', {std::ssize(floats)}, floats, DOUBLE)));
  } else if (!floats.empty()) {
    attributes.reals("floats", {floats.begin(), floats.end()});
  }
  if (!ints.empty()) attributes.integers("ints", {ints.begin(), ints.end()});
  if (!bools.empty()) attributes.integers("bools", {bools.begin(), bools.end()});

  std::vector<std::int64_t> codes(dtypes.size());
  std::ranges::transform(dtypes, codes.begin(), onnxTypeOf);
  if (!codes.empty()) attributes.integers("dtypes", codes);
  return attributes;
}

void lowerOwnOp(Lowering& node) {
  Arguments arguments = {.floats = floatsOf(node), .ints = node.intsAttribute("ints")};
  for (const LongType flag : node.intsAttribute("bools")) arguments.bools.push_back(flag != 0);
  for (const LongType code : node.intsAttribute("dtypes"))
    arguments.dtypes.push_back(dtypeOfOnnx(code));

  const auto call =
      std::make_shared<Call>(node.type(), std::move(arguments), Call::Broadcasting::AsInLibnd4j);
  node.giveAll(node.add(call, node.outputCount(), node.inputs()));
}

}  // namespace sd::engine
