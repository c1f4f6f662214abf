// What names mean while a file is lowered. A subgraph sees the names around it, and a function,
// which is inlined, only its own.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <unordered_map>

#include "engine/onnx/lowering.h"
#include "engine/passes/passes.h"
#include "formats/onnx/proto.h"
#include "formats/onnx/source.h"

namespace sd::engine {

/// What all scopes of one file share.
struct Import {
  using FunctionKey = std::array<std::string_view, 3>;

  Import(const proto::Model& file, proto::Source& bytes, const Passes& chosen);

  /// Null unless the node calls a function of the file.
  const proto::Function* functionFor(const proto::Node& node) const;

  const proto::Model& model;
  proto::Source& source;
  const Passes& passes;
  std::map<FunctionKey, const proto::Function*> functions;

  /// Those that have yet to leave the file.
  std::vector<std::weak_ptr<const Constant>> weights;

  /// See ImportPurpose.
  bool isForGraph = false;
  int depth = 0;
  LongType nodeCount = 0;
};

/// A graph in the making.
struct Draft {
  /// The value here for one of `owner`, which is this draft or one around it.
  ValueId capture(const Draft& owner, ValueId id);

  Draft* outer = nullptr;
  Graph graph = {};

  /// The values of `outer` that have become inputs here, in their order.
  Ids outerValues = {};
  std::unordered_map<ValueId, ValueId> captured = {};
  std::unordered_map<ValueId, int> storedTypes = {};
};

class Scope {
 public:
  /// An attribute, with the scope whose names its graph sees.
  struct BoundAttribute {
    const proto::Attribute* attribute = nullptr;
    Scope* scope = nullptr;
  };

  /// For the main graph, or with `outer` for a subgraph.
  Scope(Import& import, Draft& draft, Scope* outer);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope();

  /// Fills the draft with the graph's inputs, nodes and outputs.
  void lowerGraph(const proto::Graph& graph);

  ValueId addTensor(const proto::Tensor& tensor);

  /// kAbsent for "". Throws if the name means nothing.
  ValueId valueOf(std::string_view name);
  BoundAttribute attributeOf(const proto::Node& node, std::string_view name);

  Import& import() const { return import_; }
  Draft& draft() const { return draft_; }
  const std::unordered_map<std::string_view, ValueId>& names() const { return names_; }

 private:
  /// A call of a function, whose attributes its body refers to.
  struct Caller {
    const proto::Function& function;
    const proto::Node& node;
    Scope& scope;
  };

  void define(std::string_view name, ValueId id);
  void lowerNodes(std::span<const proto::Node> nodes);
  void lowerNode(const proto::Node& node);
  ValueId tapped(ValueId id);
  Ids inlineFunction(const proto::Function& function, const proto::Node& node);
  int versionOf(std::string_view domain) const;

  Import& import_;
  Draft& draft_;
  Scope* outer_;
  const Caller* caller_;
  std::unordered_map<std::string_view, ValueId> names_;
};

/// The limits on a file. Graphs that are passed to functions can pass them only during lowering.
void requireShallow(int depth);
void requireFewNodes(LongType count);

/// What messages call a node: its name, or else its first output's.
std::string_view nameOf(const proto::Node& node);

}  // namespace sd::engine
