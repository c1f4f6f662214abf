// Parses in two passes, since an op's flags are known only once its plugin is loaded.
#include "tools/request.h"

#include <CLI/CLI.hpp>
#include <iostream>

#include "bindings/common/named_arguments.h"
#include "tools/literals.h"
#include "tools/op_text.h"
#include "tools/report.h"

namespace ndops::cli {
namespace {

struct Settings {
  std::vector<std::string> plugins;
  bool takeOver = false;
  int threads = 0;
  bool wantsHelpOnCall = false;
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
      added->add_option("op", request.op, "The op's name or a synonym, or a model's .onnx file")
          ->required();
    }
    addCommonOptions(*added, request, settings);
    return added;
  };
  const auto addCall = [&](Command command, const char* name, const char* summary) {
    CLI::App* added = add(command, name, summary)->allow_extras();

    // This help waits for the op, which may be a plugin's, and does without one too.
    added->set_help_flag();
    added->add_flag("-h,--help", settings.wantsHelpOnCall, "Print this help, and the op's flags");
    added->get_option("op")->required(false);

    added->add_option("--random-seed", request.seed, "Make a random op repeatable");
    added->footer(
        "An input is FILE.npy, FILE.npz:KEY, - for the standard input, a number, or a list such\n"
        "as [1,2]. The op's arguments are flags, such as --axes 0,1: OP --help lists them.\n"
        "FILE.safetensors serves wherever FILE.npz does.\n\n"
        "A model's input is NAME=INPUT, or FILE.npz with several under their names. --fetch NAME\n"
        "computes that tensor in place of the outputs. --quantize int8 or int4 rounds the model's\n"
        "weights, and reports how far that moves the results. For bench, --extent AXIS=N sizes\n"
        "the inputs that are left out.");
    return added;
  };

  add(Command::List, "list", "List the ops")
      ->add_option("family", request.family, "Only those of this family");
  add(Command::Describe, "describe", "Show the inputs and outputs of an op or a model");
  CLI::App* run =
      addCall(Command::Run, "run", "Run an op or a model: ndops run OP in.npy ... -o out.npy");
  run->add_option(
         "-o,--output", request.outputs,
         "FILE.npy, FILE.npz:KEY or - for each output, or one FILE.npz; else they are printed")
      ->type_name("FILE")
      ->allow_extra_args(false);
  run->add_flag("--compress", request.compress, "Compress the arrays that go into a .npz file");
  addCall(Command::Bench, "bench",
          "Time an op or a model on inputs, or on shapes such as float64:64x64")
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

/// In `--axes 0 1` and `--keep_dims false`, the last word would become an input without notice.
void refuseStrayValues(const Op& op, const CLI::App& app, const std::vector<std::string>& words) {
  for (std::size_t k = 0; k < words.size(); ++k) {
    const std::string& flag = words[k];
    const CLI::Option* option = flag.starts_with("--") ? app.get_option_no_throw(flag) : nullptr;
    if (option == nullptr) continue;

    const bool isBool = option->get_expected_min() == 0;
    const bool isList = option->get_delimiter() == ',';
    const std::size_t next = k + (isBool ? 1 : 2);
    if ((!isBool && !isList) || next >= words.size() || !isLiteral(words[next])) continue;

    const std::string asValue = flag + (isBool ? "=" : " " + words[k + 1] + ",") + words[next];
    const std::string fault = "'" + words[next] + "' after " + words[k] + " is ambiguous: write ";
    throw UsageError(op, fault + asValue + ", or put it before the flags if it is an input");
  }
}

/// CLI11 takes -inf and -:KEY for flags, so the inputs are picked from all that it leaves. Gives
/// the first unknown flag.
std::optional<std::string> takeInputs(const CLI::App& app, Request& request) {
  bool areFlagsOver = false;
  for (const std::string& word : app.remaining()) {
    const bool isStandardInput = word == "-" || word.starts_with("-:");
    const bool isNegative = numberIn<double>(word) || numberIn<int>(word.substr(0, 2));
    const bool isFlag = word.starts_with('-') && !isStandardInput && !isNegative;
    if (areFlagsOver || !isFlag) {
      request.inputs.push_back(word);
    } else if (word == "--") {
      areFlagsOver = true;
    } else {
      return word.substr(0, word.find('='));
    }
  }
  return std::nullopt;
}

/// `words` are in reverse, as CLI11 takes them.
void parseCall(std::vector<std::string> words, Request& request) {
  const Op op(request.op);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const ndops_parameter* argument : op.arguments()) addArgument(app, *argument, request);
  refuseStrayValues(op, app, {words.rbegin(), words.rend()});
  app.parse(words);

  if (const auto flag = takeInputs(app, request)) refuseFlag(op, *flag);
}

void addExtent(const std::string& text, Request& request) {
  const std::size_t at = text.rfind('=');
  const auto extent = numberIn<std::int64_t>(text.substr(at + 1));
  if (at == std::string::npos || !extent || *extent < 0) {
    throw std::invalid_argument("--extent must be like batch=8, got '" + text + "'");
  }
  request.extents[text.substr(0, at)] = *extent;
}

void parseModelRun(std::vector<std::string> words, Request& request) {
  if (request.seed) throw std::invalid_argument("--random-seed is for ops, and not for models");

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.add_option("--quantize", request.quantize);
  app.add_option("--fetch")->take_all()->each(
      [&](const std::string& name) { request.fetched.push_back(name); });
  if (request.command == Command::Bench) {
    app.add_option("--extent")->take_all()->each([&](const std::string& text) {
      addExtent(text, request);
    });
  }
  app.parse(words);

  if (const auto flag = takeInputs(app, request)) {
    throw std::invalid_argument("there is no flag " + *flag + " here; an input is NAME=FILE");
  }
}

/// A plugin's op may have a dot in its name too.
bool namesAModel(const std::string& word) {
  return word.find_first_of("./") != std::string::npos && std::ranges::count(opNames(), word) == 0;
}

void printHelpOnCall(const CLI::App& app, const std::string& opName) {
  if (opName.empty()) {
    std::cout << app.help();
    return;
  }

  const Op op(opName);
  std::cout << app.help() << '\n';
  textReport()->describe(op);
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
  CLI::App app("Runs the tensor ops of ndops by name, and ONNX models.", "ndops");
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
  request.isModel = namesAModel(request.op);
  if (settings.wantsHelpOnCall) {
    printHelpOnCall(app, request.isModel ? "" : request.op);
    return std::nullopt;
  }
  if (request.command == Command::Run || request.command == Command::Bench) {
    if (request.op.empty()) throw CLI::RequiredError("op");
    const auto parseRest = request.isModel ? parseModelRun : parseCall;
    parseRest(app.remaining_for_passthrough(true), request);
  }
  return request;
}

}  // namespace ndops::cli
