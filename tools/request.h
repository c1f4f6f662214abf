// What the command line asks for.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ndops::cli {

enum class Command { List, Describe, Run, Bench, Info };

struct Request {
  Command command = Command::Info;
  bool json = false;
  bool compress = false;

  /// Or the path of a model.
  std::string op;
  bool isModel = false;

  std::string family;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::optional<std::uint64_t> seed;
  double seconds = 1;

  /// The values of the op's arguments, as they were typed.
  std::map<std::string, std::vector<std::string>> arguments;

  /// For a model: the tensors to compute, and the extents of named axes in made-up inputs.
  std::vector<std::string> fetched;
  std::map<std::string, std::int64_t> extents;
  std::string quantize = "none";
};

/// Also loads the plugins and sets the threads. Gives nothing if it has printed the help or the
/// version instead.
std::optional<Request> parseRequest(int argc, char** argv);

}  // namespace ndops::cli
