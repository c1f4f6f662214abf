// Parses in two passes, since an op's flags are known only once its plugin is loaded.
#include "tools/request.h"

#include <CLI/CLI.hpp>

#include "bindings/common/named_arguments.h"
#include "tools/op_text.h"

namespace ndops::cli {
namespace {

struct Settings {
  std::vector<std::string> plugins;
  bool takeOver = false;
  int threads = 0;
};

void addCommonOptions(CLI::App& app, Request& request, Settings& settings) {
  const auto addPlugin = [&settings](const std::string& path) { settings.plugins.push_back(path); };

  app.add_flag("--json", request.json, "Print JSON");
  app.add_option("--plugin", "Load a shared library of ops; may be repeated")
      ->type_name("FILE")
      ->take_all()
      ->each(addPlugin);
  app.add_flag("--take-over", settings.takeOver, "Let the plugins' ops replace present ones");
  app.add_option("--threads", settings.threads, "The most threads to use");
}

void addCommands(CLI::App& app, Request& request, Settings& settings) {
  const auto add = [&](Command command, const char* name, const char* summary) {
    CLI::App* added = app.add_subcommand(name, summary);
    added->parse_complete_callback([&request, command] { request.command = command; });
    if (command != Command::List && command != Command::Info) {
      added->add_option("op", request.op, "The op's name or a synonym")->required();
    }
    addCommonOptions(*added, request, settings);
    return added;
  };
  const auto addCall = [&](Command command, const char* name, const char* summary) {
    CLI::App* added = add(command, name, summary)->allow_extras();
    added->add_option("--random-seed", request.seed, "Make a random op repeatable");
    added->footer("The op's arguments are flags, such as --axes 0,1: see ndops describe OP.");
    return added;
  };

  add(Command::List, "list", "List the ops")
      ->add_option("family", request.family, "Only those of this family");
  add(Command::Describe, "describe", "Show an op's inputs, arguments and outputs");
  addCall(Command::Run, "run", "Run an op on .npy files: ndops run OP in.npy ... -o out.npy")
      ->add_option("-o,--output", request.outputs, "A file for each output; else they are printed")
      ->type_name("FILE")
      ->allow_extra_args(false);
  addCall(Command::Bench, "bench", "Time an op on .npy files, or on shapes such as float64:64x64")
      ->add_option("--seconds", request.seconds, "How long to go on")
      ->check(CLI::Range(0.0, 3600.0));
  add(Command::Info, "info", "Show the version, vector target, threads and BLAS");
}

void addArgument(CLI::App& app, const ndops_parameter& argument, Request& request) {
  const std::string name = argument.name;
  std::string dashed = name;
  std::ranges::replace(dashed, '_', '-');
  const std::string flags = "--" + name + (dashed != name ? ",--" + dashed : "");

  CLI::Option* option =
      argument.kind == NDOPS_BOOL_ARGUMENT ? app.add_flag(flags) : app.add_option(flags);
  if (argument.arity == NDOPS_VARIADIC) option->delimiter(',')->take_all();
  option->each([&request, name](const auto& value) { request.arguments[name].push_back(value); });
}

[[noreturn]] void refuseFlag(const Op& op, const std::string& flag) {
  std::vector<std::string> flags = op.argumentNames();
  for (std::string& name : flags) name.insert(0, "--");

  std::string advice = suggestionsFor(flag, flags);
  if (advice.empty() && !flags.empty()) advice = "; it has " + joined(flags);
  throw UsageError(op, "there is no argument " + flag + advice);
}

void parseCall(std::vector<std::string> words, Request& request) {
  const Op op(request.op);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.add_option("INPUT", request.inputs);
  for (const ndops_parameter* argument : op.arguments()) addArgument(app, *argument, request);
  app.parse(words);

  const std::vector<std::string> unknown = app.remaining();
  if (!unknown.empty()) refuseFlag(op, unknown[0].substr(0, unknown[0].find('=')));
}

/// CLI11 would say only that a command is required.
void checkCommandName(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());

  if (!word.starts_with('-') && std::ranges::count(names, word) == 0) {
    throw std::invalid_argument("there is no command '" + word + "'" + suggestionsFor(word, names));
  }
}

}  // namespace

std::optional<Request> parseRequest(int argc, char** argv) {
  Request request;
  Settings settings;
  CLI::App app("Runs the tensor ops of ndops by name.", "ndops");
  app.set_version_flag("--version", ndops_version());
  addCommonOptions(app, request, settings);
  addCommands(app, request, settings);
  app.require_subcommand(1);

  try {
    if (argc < 2) throw CLI::CallForHelp();
    checkCommandName(app, argv[1]);
    app.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  }

  check(ndops_set_thread_count(settings.threads));
  for (const std::string& path : settings.plugins) {
    check(ndops_load_plugin(path.c_str(), settings.takeOver ? NDOPS_TAKE_OVER : 0));
  }
  if (request.command == Command::Run || request.command == Command::Bench) {
    parseCall(app.remaining_for_passthrough(true), request);
  }
  return request;
}

}  // namespace ndops::cli
