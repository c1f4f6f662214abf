// How the commands' results are printed: for people, or as JSON.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bindings/common/op.h"

namespace ndops::cli {

/// How far a quantised model's result is from float32's. Both are infinite if the shapes differ.
struct Deviation {
  /// The norm of the difference over that of float32's result.
  double relative;
  double largest;
};

struct Output {
  std::string name;
  Array array;

  /// Empty if it was not saved, and its values are to be printed.
  std::string file;
  std::optional<Deviation> deviation = {};
};

struct Timing {
  std::string op;
  std::vector<std::string> inputs;
  std::int64_t calls;
  double medianSeconds;
  double leastSeconds;

  /// Of the inputs and outputs of one call.
  std::int64_t bytes;
};

/// What one node of a model takes in a run, or without a name all nodes of one operator.
struct TimeShare {
  std::string node;
  std::string onnxOperator;
  std::vector<std::string> ops;
  double seconds;
};

struct ModelTiming {
  std::vector<std::string> inputs;
  std::int64_t runs;
  double loadSeconds;
  double firstSeconds;
  double medianSeconds;
  double leastSeconds;

  /// The slowest first.
  std::vector<TimeShare> operators;
  std::vector<TimeShare> nodes;

  /// Only those of a quantised model.
  std::vector<Output> outputs;
};

class Report {
 public:
  virtual ~Report() = default;

  virtual void list(const std::vector<Op>& ops) const = 0;
  virtual void describe(const Op& op) const = 0;
  virtual void describe(const Model& model) const = 0;
  virtual void outputs(const std::vector<Output>& outputs) const = 0;
  virtual void timing(const Timing& timing) const = 0;
  virtual void timing(const ModelTiming& timing) const = 0;
  virtual void info() const = 0;
};

std::unique_ptr<Report> textReport();
std::unique_ptr<Report> jsonReport();

}  // namespace ndops::cli
