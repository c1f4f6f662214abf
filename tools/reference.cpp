// Writes the op reference from the registry: `op_reference FOLDER`. With --check it only compares.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "tools/op_text.h"

namespace ndops::cli {
namespace {

using Families = std::map<std::string, std::vector<Op>>;
using Pages = std::map<std::string, std::string>;

constexpr const char* kNotice =
    "<!-- `make reference` writes this page from the ops' descriptions. -->\n";

constexpr const char* kIntroduction = R"(# Op reference

Each entry lists an op's inputs, arguments and outputs. [Python](../python.md) and the
[command line](../command-line.md) take the arguments by name. The [C API](../c-api.md) and graphs take
them as four lists (float, int, bool and dtype), each in the order of the entry's rows. A default "by
name" holds only where arguments have names: a list must hold that argument, as libnd4j demands.

"Floats" are float16, bfloat16, float32 and float64. "Integers" are signed and unsigned, of 8 to 64 bits.
)";

constexpr const char* kWithoutGradient = R"(
## Float ops without a gradient

These take floats and declare no gradient, so a graph cannot [differentiate](../graphs.md#gradients)
through them. Gradient ops themselves are left out.

| Family | Ops |
|---|---|
)";

std::string escaped(std::string_view text) {
  std::string markdown;
  for (const char letter : text) {
    if (std::string_view("*<[\\").find(letter) != std::string_view::npos) markdown += '\\';
    markdown += letter;
  }
  return markdown;
}

std::string linkTo(const Op& op, const std::string& page) {
  std::string anchor = op.name();
  for (char& letter : anchor) letter = static_cast<char>(std::tolower(letter));
  return "[`" + op.name() + "`](" + page + "#" + anchor + ")";
}

void writeEntry(std::ostream& page, const Op& op) {
  page << "\n## " << op.name() << "\n\n" << escaped(op->summary) << '\n';

  if (op->parameters[0] != nullptr) page << "\n| Name | Kind | Dtypes | Use |\n|---|---|---|---|\n";
  for (const Op::Parameters& parameters : {op.inputs(), op.arguments(), op.outputs()}) {
    for (const ndops_parameter* each : parameters) {
      page << "| `" << each->name << "` | " << kindOf(*each) << " | " << dtypesOf(*each) << " | "
           << useOf(*each) << (each->has_default && each->must_be_listed ? ", by name" : "")
           << " |\n";
    }
  }

  const char* before = "\n";
  for (const auto& [label, names] : otherNamesOf(op)) {
    page << std::exchange(before, "") << "- " << label << ": `" << names << "`\n";
  }
}

std::string familyPage(const std::string& family, const std::vector<Op>& ops) {
  std::vector<std::string> links;
  links.reserve(ops.size());
  for (const Op& op : ops) links.push_back(linkTo(op, ""));

  std::ostringstream page;
  page << kNotice << "# The " << family << " ops\n\nThe [index](README.md) explains the tables.\n\n"
       << joined(links, ",\n") << '\n';
  for (const Op& op : ops) writeEntry(page, op);
  return page.str();
}

bool lacksGradient(const Op& op) {
  const auto takesFloats = [](const ndops_parameter* input) {
    return std::ranges::count(entriesOf(input->dtypes), NDOPS_FLOAT32) > 0;
  };
  const bool isGradient =
      op.name().ends_with("_bp") || op.name().ends_with("Bp") || op.name().ends_with("_grad");
  return op->gradient == nullptr && !isGradient && std::ranges::any_of(op.inputs(), takesFloats);
}

std::string indexPage(const Families& families) {
  std::ostringstream page;
  page << kNotice << kIntroduction << "\n| Family | Ops |\n|---|---|\n";
  for (const auto& [family, ops] : families) {
    page << "| [" << family << "](" << family << ".md) | " << ops.size() << " |\n";
  }

  page << kWithoutGradient;
  for (const auto& [family, ops] : families) {
    std::vector<std::string> links;
    for (const Op& op : ops) {
      if (lacksGradient(op)) links.push_back(linkTo(op, family + ".md"));
    }
    if (!links.empty()) page << "| " << family << " | " << joined(links) << " |\n";
  }
  return page.str();
}

Pages allPages() {
  Families families;
  for (const std::string& name : opNames()) {
    Op op(name);
    families[op->family].push_back(std::move(op));
  }
  if (families.contains("plugins")) {
    throw std::runtime_error("the build found no family for " + families["plugins"][0].name() +
                             ": configure it again");
  }

  Pages pages = {{"README.md", indexPage(families)}};
  for (const auto& [family, ops] : families) pages[family + ".md"] = familyPage(family, ops);
  return pages;
}

void comparePages(const Pages& pages, const std::filesystem::path& folder) {
  Pages present;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".md") continue;

    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    present[file.path().filename()] = text.str();
  }
  if (present != pages) throw std::runtime_error("the pages are out of date: run `make reference`");
}

void writePages(const Pages& pages, const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (const auto& [name, text] : pages) {
    if (!(std::ofstream(folder / name) << text << std::flush)) {
      throw std::runtime_error("cannot write " + name);
    }
  }
}

}  // namespace
}  // namespace ndops::cli

int main(int argc, char** argv) try {
  using namespace ndops::cli;

  const bool onlyChecks = argc == 3 && std::string_view(argv[1]) == "--check";
  if (argc != 2 && !onlyChecks) throw std::invalid_argument("expected [--check] FOLDER");

  (onlyChecks ? comparePages : writePages)(allPages(), argv[argc - 1]);
  return 0;
} catch (const std::exception& error) {
  std::cerr << "op_reference: " << error.what() << '\n';
  return 1;
}
