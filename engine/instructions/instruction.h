#pragma once

#include <span>
#include <string_view>

#include "ndops/model.h"

namespace sd::engine {

using Value = ModelValue;

class Call;
class Layer;
struct Session;

struct Input {
  const NDArray& tensor() const { return value->tensor(); }
  bool isAbsent() const { return value->kind() == Value::Kind::Absent; }

  /// The value for keeping. It is moved out if this is its last use.
  Value take() const { return spent != nullptr ? std::move(*spent) : value->view(); }

  /// Whether it is a dense array of numbers whose memory nothing will read after this step.
  bool mayBeOverwritten() const;

  const Value* value;

  /// The same value if nothing will read it again, and else null.
  Value* spent;
};

/// The values of one step. The outputs start absent.
struct Operands {
  std::span<const Input> inputs;
  std::span<Value> outputs;
};

/// What a node does. It is immutable, and shared by all threads.
class Instruction {
 public:
  Instruction() = default;
  Instruction(const Instruction&) = delete;
  Instruction& operator=(const Instruction&) = delete;
  virtual ~Instruction() = default;

  virtual void run(Operands operands, Session& session) const = 0;

  /// For a table of times.
  virtual std::string_view name() const = 0;

  virtual const Call* asCall() const { return nullptr; }
  virtual const Layer* asLayer() const { return nullptr; }
};

/// An Error whose message names its node already, which is one of several that a step stands for.
struct NodeError : Error {
  using Error::Error;
};

}  // namespace sd::engine
