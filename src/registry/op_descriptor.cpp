#include "ndops/op_descriptor.h"

#include "ndops/error.h"
#include "ndops/op_registrator.h"

namespace sd::ops {

OpDescriptor::OpDescriptor(const OpSignature& signature)
    : signature_(signature),
      name_(signature.name),
      hash_(hashOfName(name_)),
      aliasSafe_(signature.allowsInplace || signature.kind == OpKind::Broadcastable ||
                 signature.kind == OpKind::BroadcastableBool) {}

TypeSet& OpDescriptor::Rules::own(int index) {
  require(index >= 0, "a dtype rule cannot be for array {}", index);
  if (index >= std::ssize(byIndex)) byIndex.resize(index + 1);
  return byIndex[index];
}

OpDescriptor* OpDescriptor::setAllowedInputTypes(TypeSet types) {
  inputs_.general = types;
  return this;
}

OpDescriptor* OpDescriptor::setAllowedInputTypes(int index, std::initializer_list<DataType> types) {
  return setAllowedInputTypes(index, TypeSet(types));
}

OpDescriptor* OpDescriptor::setAllowedInputTypes(int index, TypeSet types) {
  inputs_.own(index) = types;
  return this;
}

OpDescriptor* OpDescriptor::setAllowedInputTypes(int index, DataType type) {
  inputs_.own(index).insert(type);
  return this;
}

OpDescriptor* OpDescriptor::setInputType(int index, DataType type) {
  return setAllowedInputTypes(index, TypeSet{type});
}

OpDescriptor* OpDescriptor::setAllowedOutputTypes(TypeSet types) {
  outputs_.general = types;
  return this;
}

OpDescriptor* OpDescriptor::setAllowedOutputTypes(int index,
                                                  std::initializer_list<DataType> types) {
  return setAllowedOutputTypes(index, TypeSet(types));
}

OpDescriptor* OpDescriptor::setAllowedOutputTypes(int index, TypeSet types) {
  outputs_.own(index) = types;
  return this;
}

OpDescriptor* OpDescriptor::setAllowedOutputTypes(int index, DataType type) {
  outputs_.own(index).insert(type);
  return this;
}

OpDescriptor* OpDescriptor::setOutputType(int index, DataType type) {
  return setAllowedOutputTypes(index, TypeSet{type});
}

OpDescriptor* OpDescriptor::setSameMode(bool sameMode) {
  sameMode_ = sameMode;
  return this;
}

OpDescriptor* OpDescriptor::setAliasSafe(bool aliasSafe) {
  aliasSafe_ = aliasSafe;
  return this;
}

}  // namespace sd::ops
