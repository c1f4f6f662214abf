// Writes the op reference from the registry: `op_reference FOLDER`. With --check it only compares.
// What stands above the notice in a page is written by hand, and is kept.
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
    "<!-- `make reference` writes the rest from the ops' descriptions. -->\n";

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
    if (std::string_view("*<[|\\").find(letter) != std::string_view::npos) markdown += '\\';
    markdown += letter;
  }
  return markdown;
}

std::string linkTo(const Op& op, const std::string& page) {
  std::string anchor = op.name();
  for (char& letter : anchor) letter = static_cast<char>(std::tolower(letter));
  return "[`" + op.name() + "`](" + page + "#" + anchor + ")";
}

/// Such as "default 0†".
std::string markedUseOf(const ndops_parameter& parameter) {
  return useOf(parameter) + (parameter.has_default && parameter.must_be_listed ? "†" : "");
}

void writeEntry(std::ostream& page, const Op& op) {
  page << "\n## " << op.name() << "\n\n" << escaped(op->summary) << '\n';

  if (op->parameters[0] != nullptr) {
    page << "\n| Name | Kind | Shape | Dtype | Use | Meaning |\n|---|---|---|---|---|---|\n";
  }
  for (const Op::Parameters& parameters : {op.inputs(), op.arguments(), op.outputs()}) {
    for (const ndops_parameter* each : parameters) {
      page << "| `" << each->name << "` | " << kindOf(*each) << " | " << escaped(each->shape)
           << " | " << escaped(dtypesOf(*each)) << " | " << markedUseOf(*each) << " | "
           << escaped(each->meaning) << " |\n";
    }
  }

  const char* before = "\n";
  for (const auto& [label, names] : otherNamesOf(op)) {
    page << std::exchange(before, "") << "- " << label << ": `" << names << "`\n";
  }
}

std::string familyPage(const std::vector<Op>& ops) {
  std::vector<std::string> links;
  links.reserve(ops.size());
  for (const Op& op : ops) links.push_back(linkTo(op, ""));

  std::ostringstream page;
  page << "\nThe [index](README.md) explains the tables.\n\n" << joined(links, ",\n") << '\n';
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
  page << "\n| Family | Ops |\n|---|---|\n";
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

std::string operatorsPage() {
  const ndops_operator* each = ndops_model_operators();
  if (each == nullptr) throw std::bad_alloc();

  std::map<std::string, std::map<int, std::vector<std::string>>> domains;
  for (; each->type != nullptr; ++each) {
    domains[each->domain][each->first_opset].emplace_back(each->type);
  }

  std::ostringstream page;
  page << "\n| Domain | From opset | Operators |\n|---|--:|---|\n";
  for (const auto& [domain, opsets] : domains) {
    for (const auto& [opset, types] : opsets) {
      page << "| `" << (domain.empty() ? "ai.onnx" : domain) << "` | " << opset << " | "
           << joined(types) << " |\n";
    }
  }
  return page.str();
}

Pages generatedPages() {
  Families families;
  for (const std::string& name : opNames()) {
    Op op(name);
    families[op->family].push_back(std::move(op));
  }

  Pages pages = {{"README.md", indexPage(families)}, {"onnx-operators.md", operatorsPage()}};
  for (const auto& [family, ops] : families) pages[family + ".md"] = familyPage(ops);
  return pages;
}

Pages pagesIn(const std::filesystem::path& folder) {
  Pages pages;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (file.path().extension() != ".md") continue;

    std::ostringstream text;
    text << std::ifstream(file.path()).rdbuf();
    pages[file.path().filename()] = text.str();
  }
  return pages;
}

Pages updated(Pages present) {
  Pages pages = generatedPages();
  for (auto& [name, text] : pages) {
    const std::string& former = present[name];
    text.insert(0, former.substr(0, former.find(kNotice)) + kNotice);
  }
  return pages;
}

void writePages(const Pages& pages, const std::filesystem::path& folder) {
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

  const Pages present = pagesIn(argv[argc - 1]);
  if (!onlyChecks) {
    writePages(updated(present), argv[argc - 1]);
  } else if (updated(present) != present) {
    throw std::runtime_error("the pages are out of date: run `make reference`");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "op_reference: " << error.what() << '\n';
  return 1;
}
