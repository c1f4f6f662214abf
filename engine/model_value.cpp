#include "errors/message.h"
#include "ndops/model.h"

namespace sd {

ModelValue::ModelValue(std::vector<NDArray>&& sequence)
    : kind_(Kind::Sequence),
      sequence_(std::make_shared<std::vector<NDArray>>(std::move(sequence))) {}

ModelValue& ModelValue::operator=(ModelValue&& other) noexcept {
  kind_ = std::exchange(other.kind_, Kind::Absent);
  tensor_ = std::move(other.tensor_);
  sequence_ = std::move(other.sequence_);
  return *this;
}

ModelValue ModelValue::view() const {
  if (kind_ == Kind::Tensor) return tensor_.view();

  ModelValue other;
  other.kind_ = kind_;
  other.sequence_ = sequence_;
  return other;
}

const NDArray& ModelValue::tensor() const {
  if (kind_ != Kind::Tensor) fail("a tensor is needed, got {}", text());
  return tensor_;
}

const std::vector<NDArray>& ModelValue::sequence() const {
  if (kind_ != Kind::Sequence) fail("a sequence is needed, got {}", text());
  return *sequence_;
}

std::vector<NDArray> ModelValue::takeSequence() {
  std::vector<NDArray> taken;
  if (sequence_.use_count() == 1) {
    taken = std::move(*sequence_);
  } else {
    for (const NDArray& each : sequence()) taken.push_back(each.view());
  }
  *this = ModelValue();
  return taken;
}

std::string ModelValue::text() const {
  switch (kind_) {
    case Kind::Tensor: return message("{}{}", tensor_.dataType(), tensor_.dims());
    case Kind::Sequence: return message("a sequence of {}", sequence_->size());
    default: return "nothing";
  }
}

}  // namespace sd
