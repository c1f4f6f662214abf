#include <cmath>
#include <iomanip>
#include <iostream>

#include "tools/arrays.h"
#include "tools/op_text.h"
#include "tools/report.h"

namespace ndops::cli {
namespace {

using std::cout;

constexpr std::int64_t kMostPrinted = 1000;
constexpr std::size_t kMostShares = 20;

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(width, text.size() + 1), ' ');
  return text;
}

std::string durationOf(double seconds) {
  constexpr const char* kUnits[] = {" s", " ms", " us", " ns"};
  std::size_t unit = 0;
  for (; seconds < 0.9995 && unit + 1 < std::size(kUnits); ++unit) seconds *= 1000;

  std::ostringstream text;
  text << std::setprecision(3) << seconds << kUnits[unit];
  return text.str();
}

void printParameters(const char* title, const Op::Parameters& parameters) {
  if (!parameters.empty()) cout << '\n' << title << ":\n";

  for (const ndops_parameter* each : parameters) {
    std::vector<std::string> facts = {
        isArgument(*each) ? kindOf(*each) : dtypesOf(*each),
        *each->shape != '\0' ? std::string("shape ") + each->shape : "", useOf(*each),
        each->meaning};
    std::erase(facts, "");
    const std::string name = (isArgument(*each) ? "  --" : "  ") + std::string(each->name);
    cout << (facts.empty() ? name : padded(name, 24) + joined(facts, "; ")) << '\n';
  }
}

/// A line for each run along the last axis.
void printValues(const Array& array) {
  const std::vector<std::int64_t> shape = extentsOf(array);
  const std::vector<Element> elements = elementsOf(array, kMostPrinted);
  const std::int64_t rowLength = shape.empty() ? 1 : shape.back();

  cout << std::boolalpha
       << std::setprecision(ndops_array_dtype(array.get()) == NDOPS_FLOAT64 ? 15 : 7);
  for (std::int64_t k = 1; k <= std::ssize(elements); ++k) {
    std::visit([](const auto& value) { cout << value; }, elements[k - 1]);
    cout << (k % rowLength == 0 ? '\n' : ' ');
  }

  const std::int64_t hidden = ndops_array_size(array.get()) - std::ssize(elements);
  if (hidden > 0) cout << "... and " << hidden << " more: -o or --json gives all\n";
}

void printPorts(const char* title, const ndops_port* const* ports) {
  cout << title << ":\n";
  for (const ndops_port* port : entriesOf(ports)) {
    cout << "  " << padded(port->name, 22) << textOf(*port) << '\n';
  }
}

/// The slowest of them, with `label` as the last column.
template <class Label>
void printShares(const char* title, const std::vector<TimeShare>& shares, const Label& label) {
  double total = 0;
  for (const TimeShare& share : shares) total += share.seconds;

  cout << "\nshare  time      operator                " << title << '\n';
  for (const TimeShare& share : std::span(shares).first(std::min(shares.size(), kMostShares))) {
    const long percent = total > 0 ? std::lround(100 * share.seconds / total) : 0;
    cout << std::setw(4) << percent << "%  " << padded(durationOf(share.seconds), 10)
         << padded(share.onnxOperator, 24) << label(share) << '\n';
  }
  if (shares.size() > kMostShares) {
    cout << "... and " << shares.size() - kMostShares << " more: --json gives all\n";
  }
}

void printDeviations(std::ostream& stream, const std::vector<Output>& outputs) {
  for (const Output& output : outputs) {
    if (!output.deviation) continue;

    stream << output.name << " is " << std::setprecision(3) << 100 * output.deviation->relative
           << "% from float32's, and by at most " << output.deviation->largest << '\n';
  }
}

class TextReport final : public Report {
  void list(const std::vector<Op>& ops) const override {
    for (const Op& op : ops) {
      cout << padded(op.name(), 32) << padded(op->family, 13) << op->summary << '\n';
    }
  }

  void describe(const Op& op) const override {
    cout << op.name() << " (" << op->family << ")\n" << op->summary << '\n';
    printParameters("Inputs", op.inputs());
    printParameters("Arguments", op.arguments());
    printParameters("Outputs", op.outputs());

    const auto otherNames = otherNamesOf(op);
    if (!otherNames.empty()) cout << '\n';
    for (const auto& [label, names] : otherNames) cout << label << ": " << names << '\n';
  }

  void describe(const Model& model) const override {
    printPorts("Inputs", ndops_model_inputs(model.get()));
    printPorts("\nOutputs", ndops_model_outputs(model.get()));

    const auto texts = entriesOf(ndops_model_metadata(model.get()));
    if (!texts.empty()) cout << "\nMetadata:\n";
    for (std::size_t k = 0; k < texts.size(); k += 2) {
      cout << "  " << padded(texts[k], 22) << texts[k + 1] << '\n';
    }
  }

  void outputs(const std::vector<Output>& outputs) const override {
    for (const Output& output : outputs) {
      if (!output.file.empty()) continue;

      cout << output.name << ": " << textOf(output.array) << '\n';
      printValues(output.array);
    }

    // The standard output may be carrying a file.
    printDeviations(std::cerr, outputs);
  }

  void timing(const Timing& timing) const override {
    cout << timing.op << '(' << joined(timing.inputs) << ")\n"
         << "median   " << durationOf(timing.medianSeconds) << '\n'
         << "fastest  " << durationOf(timing.leastSeconds) << '\n'
         << "traffic  " << std::setprecision(3) << timing.bytes / timing.medianSeconds / 1e9
         << " GB/s\n"
         << "calls    " << timing.calls << '\n'
         << "threads  " << ndops_thread_count() << '\n';
  }

  void timing(const ModelTiming& timing) const override {
    for (const std::string& input : timing.inputs) cout << input << '\n';
    cout << "loading    " << durationOf(timing.loadSeconds) << '\n'
         << "first run  " << durationOf(timing.firstSeconds) << '\n'
         << "median     " << durationOf(timing.medianSeconds) << '\n'
         << "fastest    " << durationOf(timing.leastSeconds) << '\n'
         << "runs       " << timing.runs << '\n'
         << "threads    " << ndops_thread_count() << '\n';
    printDeviations(cout, timing.outputs);
    printShares("ops", timing.operators, [](const TimeShare& share) { return joined(share.ops); });
    printShares("node", timing.nodes, [](const TimeShare& share) { return share.node; });
  }

  void info() const override {
    cout << "version        " << ndops_version() << '\n'
         << "ops            " << opNames().size() << '\n'
         << "vector target  " << ndops_vector_target() << '\n'
         << "threads        " << ndops_thread_count() << '\n'
         << "BLAS           " << ndops_blas_info() << '\n';
  }
};

}  // namespace

std::unique_ptr<Report> textReport() {
  return std::make_unique<TextReport>();
}

}  // namespace ndops::cli
