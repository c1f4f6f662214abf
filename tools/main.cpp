// The ndops command. docs/command-line.md is its manual.
#include <csignal>
#include <iostream>
#include <set>

#include "tools/calls.h"
#include "tools/models.h"
#include "tools/op_text.h"

namespace ndops::cli {
namespace {

/// All ops if `family` is empty.
std::vector<Op> opsOf(const std::string& family) {
  std::vector<Op> ops;
  std::set<std::string> families;
  for (const std::string& name : opNames()) {
    Op op(name);
    families.insert(op->family);
    if (family.empty() || family == op->family) ops.push_back(std::move(op));
  }

  if (ops.empty()) {
    throw std::invalid_argument("there is no family '" + family + "'; there are " +
                                joined(families));
  }
  return ops;
}

void carryOut(const Request& request) {
  const std::unique_ptr<Report> report = request.json ? jsonReport() : textReport();
  switch (request.command) {
    case Command::List: return report->list(opsOf(request.family));
    case Command::Describe:
      return request.isModel ? report->describe(loadModel(request))
                             : report->describe(Op(request.op));
    case Command::Run: return report->outputs(request.isModel ? runModel(request) : run(request));
    case Command::Bench:
      return request.isModel ? report->timing(benchModel(request)) : report->timing(bench(request));
    case Command::Info: return report->info();
  }
}

}  // namespace
}  // namespace ndops::cli

int main(int argc, char** argv) try {
  // A limit on file sizes then fails the write, which is cleaned up after.
  std::signal(SIGXFSZ, SIG_IGN);

  if (const auto request = ndops::cli::parseRequest(argc, argv)) ndops::cli::carryOut(*request);
  if (!std::cout.flush()) throw std::runtime_error("cannot write to the standard output");
  return 0;
} catch (const std::exception& error) {
  std::cerr << "ndops: " << error.what() << '\n';
  return 1;
}
