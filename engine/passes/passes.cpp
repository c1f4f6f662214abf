#include "engine/passes/passes.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace sd::engine {
namespace {

struct NamedPass {
  std::string_view name;
  void (*run)(Graph&);
};

constexpr NamedPass kPasses[] = {
    {"merge", mergeDuplicates},
    {"fold", foldSmallConstants},
    {"shapes", simplifyShapes},
    {"simplify", simplifyCalls},
    {"norms", recogniseNorms},
    {"activations", recogniseActivations},
    {"attention", recogniseAttention},
    {"rotations", recogniseRotations},
    {"heads", shareHeads},
    {"widen", widenActivations},
    {"caches", growCaches},
    {"bytes", stayInBytes},
    {"byte_layers", packByteLayers},
    {"integers", packIntegerProducts},
    {"levels", packQuantisedWeights},
    {"products", packProducts},
    {"convolutions", packConvolutions},
    {"weights", foldWeights},
    {"layouts", putChannelsLast},
    {"lookups", lookUpPackedRows},
    {"chains", fuseChains},
};

[[noreturn]] void refusePass(std::string_view name) {
  std::string names;
  for (const NamedPass& pass : kPasses) names.append(names.empty() ? "" : ", ").append(pass.name);
  fail("NDOPS_SKIP_PASSES lists '{}', but the passes are {}", name, names);
}

}  // namespace

Passes::Passes(const ModelOptions& options) : options_(options) {
  const char* setting = std::getenv("NDOPS_SKIP_PASSES");
  if (setting == nullptr) return;

  std::istringstream list(setting);
  for (std::string name; std::getline(list >> std::ws, name, ',');) {
    const auto* pass = std::ranges::find(kPasses, name, &NamedPass::name);
    if (pass == std::end(kPasses)) refusePass(name);
    skipped_.push_back(pass->run);
  }
}

void Passes::recognise(Graph& graph) const {
  graph.prune();
  run(graph, {mergeDuplicates, foldSmallConstants, simplifyShapes, foldSmallConstants,
              simplifyCalls, mergeDuplicates, recogniseNorms, recogniseActivations,
              recogniseAttention, foldSmallConstants, simplifyCalls, mergeDuplicates});
}

void Passes::specialise(Graph& graph, Level level) const {
  run(graph, {recogniseRotations, shareHeads, widenActivations});
  if (level == Level::Main) run(graph, {growCaches});

  run(graph, {stayInBytes, packByteLayers, packIntegerProducts, packQuantisedWeights});

  auto* products = packProducts;
  if (options_.quantize == Quantization::Int8) products = quantiseProductsToInt8;
  if (options_.quantize == Quantization::Int4) products = quantiseProductsToInt4;

  // Weights are packed as the file has them if they can be, and else once they have been folded.
  run(graph, {products, packConvolutions, foldWeights, products, packConvolutions, putChannelsLast,
              lookUpPackedRows, fuseChains});
}

void Passes::run(Graph& graph, std::initializer_list<void (*)(Graph&)> passes) const {
  for (const auto pass : passes) {
    if (std::ranges::count(skipped_, pass) == 0) pass(graph);
  }
}

}  // namespace sd::engine
