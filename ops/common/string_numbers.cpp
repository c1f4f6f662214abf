#include "ops/common/string_numbers.h"

#include <algorithm>
#include <list>
#include <numeric>

#include "ndops/strings.h"

namespace sd::ops {
namespace {

NDArray numbersFor(const NDArray& strings) {
  return NDArray::uninitialized(strings.shape().isShapeless() ? Shape::shapeless(INT64)
                                                              : Shape(INT64, strings.dims()));
}

class StringTable {
 public:
  NDArray add(const NDArray& strings) {
    const strings::Texts texts = readers_.emplace_back(strings).texts();
    NDArray numbers = numbersFor(strings);
    std::iota(numbers.data<LongType>(), numbers.data<LongType>() + texts.size(), texts_.size());
    texts_.insert(texts_.end(), texts.begin(), texts.end());
    return numbers;
  }

  void lookUp(const NDArray& numbers, const NDArray& target) const {
    PoolVector<std::string_view> texts(numbers.lengthOf());
    std::transform(numbers.data<LongType>(), numbers.data<LongType>() + texts.size(), texts.begin(),
                   [&](LongType number) { return texts_.at(number); });
    strings::write(texts, target);
  }

 private:
  std::list<strings::Reader> readers_;
  PoolVector<std::string_view> texts_ = {""};
};

void moveStrings(Context& block, FunctionRef<void(Context&)> body) {
  StringTable table;
  Context call;
  static_cast<graph::OpArguments&>(call) = block;
  for (int k = 0; k < block.width(); ++k) {
    const NDArray& input = block.input(k);
    call.setInput(k, input.isS() ? table.add(input) : input.view());
  }

  // A caller may supply more outputs than the body writes.
  for (int k = 0; k < block.outputCount(); ++k) {
    const NDArray& output = block.output(k);
    call.setOutput(k, output.isS() ? numbersFor(output).like() : output.view());
  }
  require(block.output(0).isS(), "output 0 must hold strings, got {}", block.output(0).dataType());

  body(call);
  for (int k = 0; k < block.outputCount(); ++k) {
    if (block.output(k).isS()) table.lookUp(call.output(k), block.output(k));
  }
}

}  // namespace

NDArray ranksOfStrings(const NDArray& strings) {
  const strings::Reader reader(strings);
  PoolVector<std::string_view> sorted(reader.texts().begin(), reader.texts().end());
  sorted.emplace_back();
  std::ranges::sort(sorted);

  NDArray ranks = numbersFor(strings);
  std::ranges::transform(reader.texts(), ranks.data<LongType>(), [&](std::string_view text) {
    return std::ranges::lower_bound(sorted, text) - sorted.begin();
  });
  return ranks;
}

Status moveElements(Context& block, FunctionRef<void(Context&)> body) {
  block.input(0).isS() ? moveStrings(block, body) : body(block);
  return Status::OK;
}

}  // namespace sd::ops
