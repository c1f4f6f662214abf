#include "engine/instructions/instruction.h"

#include "arrays/axis_order.h"

namespace sd::engine {

bool Input::mayBeOverwritten() const {
  if (spent == nullptr || value->kind() != Value::Kind::Tensor) return false;
  return tensor().dataBuffer().use_count() == 1 && !tensor().isS() && isDenseInSomeOrder(tensor());
}

}  // namespace sd::engine
