#include "ops/embeddings/compression.h"

#include <cstring>
#include <limits>

#include "arrays/overlap.h"
#include "kernels/moving/copy.h"

namespace sd::ops::embeddings {

Residual::Residual(const Context& block)
    : block_(block), threshold_(static_cast<float>(block.floatArg(0))) {
  const NDArray& updates = block.input(0);
  require(updates.lengthOf() <= std::numeric_limits<Word>::max(),
          "updates can have at most {} elements, got {}", std::numeric_limits<Word>::max(),
          updates.lengthOf());
  require(!repeatsElements(updates.shape()),
          "updates cannot be written: its strides {} repeat elements", updates.strides());
  dense_ = kernels::contiguous(updates, computeType(updates.dataType()));
}

Word* Residual::startCode(Code code, LongType count, Word* words) const {
  const CodeHeader header = {static_cast<Word>(count), static_cast<Word>(dense_.lengthOf()),
                             threshold_, code};
  std::memcpy(words, &header, sizeof(header));
  return words + kHeaderWords;
}

void Residual::commit() const {
  kernels::copy(dense_, block_.input(0));
  kernels::copy(block_.input(0), block_.output(0));
}

Message::Message(const Context& block, Code code) : encoded_(kernels::contiguous(block.input(1))) {
  require(encoded_.lengthOf() >= kHeaderWords, "encoded must have a header of {} words, got {}",
          kHeaderWords, encoded_.lengthOf());
  std::memcpy(&header_, encoded_.data<Word>(), sizeof(header_));

  const NDArray& target = block.input(0);
  require(header_.code == code, "word 3 of encoded must be {} for this code, got {}",
          static_cast<Word>(code), static_cast<Word>(header_.code));
  require(header_.length == target.lengthOf(), "encoded is for {} elements, but target has {}",
          header_.length, target.lengthOf());
  threshold_ = roundedTo(target.dataType(), header_.threshold);
}

std::span<const Word> Message::words() const {
  return {encoded_.data<Word>() + kHeaderWords, encoded_.data<Word>() + encoded_.lengthOf()};
}

kernels::DenseOutput startFromTarget(const Context& block) {
  kernels::DenseOutput y(block.output(0), computeType(block.input(0).dataType()));
  kernels::copy(block.input(0), y.array());
  return y;
}

void allowEncoder(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_INDICES});
  op->setAllowedOutputTypes(0, {ALL_FLOATS})->setAllowedOutputTypes(1, INT32);
}

void allowDecoder(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(1, INT32)->setSameMode(true);
}

OpDescription& describeEncoder(OpDescription& op, const char* encodedShape) {
  op.changedInput("updates").floatArg("threshold").output("residual").shaped("like updates");
  return op.output("encoded").shaped(encodedShape).typed("int32");
}

}  // namespace sd::ops::embeddings
