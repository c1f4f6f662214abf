// The rewrites of a graph, in the order in which they first run. None changes a result by more than
// rounding, except as docs/models.md says of attention.
#pragma once

#include <string>
#include <vector>

#include "engine/graph.h"
#include "ndops/model.h"

namespace sd::engine {

/// Gives equal small constants one value, and so too equal pure calls of equal inputs.
void mergeDuplicates(Graph& graph);

/// Runs each pure call whose inputs are known and small, and infers the facts of the others.
void foldSmallConstants(Graph& graph);

/// Reads the lists that reshape an array straight from the extents, and drops detours by reshapes.
void simplifyShapes(Graph& graph);

/// Drops calls that change nothing, and spells the others in one way.
void simplifyCalls(Graph& graph);

// Each makes one op of what was exported in pieces.
void recogniseNorms(Graph& graph);
void recogniseActivations(Graph& graph);
void recogniseAttention(Graph& graph);

// What follows gives instructions that have no gradient.

void recogniseRotations(Graph& graph);

/// Lets attention read the keys and values of grouped heads where they are, without their repeats.
void shareHeads(Graph& graph);

/// Keeps the values between the layers of a 16-bit model in float32.
void widenActivations(Graph& graph);

/// Appends to a decoder's cache of keys or values in place. For a main graph.
void growCaches(Graph& graph);

/// Does on bytes what lies between dequantising and quantising: moves, sums, products and tables.
void stayInBytes(Graph& graph);

/// Makes layers of the convolutions and products of bytes by constant bytes.
void packByteLayers(Graph& graph);

/// Makes layers of the products by constants.
void packProducts(Graph& graph);

/// Makes layers of the convolutions by constants.
void packConvolutions(Graph& graph);

// In its place, these also quantise the weights and the embedding tables.
void quantiseProductsToInt8(Graph& graph);
void quantiseProductsToInt4(Graph& graph);

/// Makes layers of the integer products by constants, with their scales and bias.
void packIntegerProducts(Graph& graph);

/// Makes layers of the products of floats by constants that are quantised.
void packQuantisedWeights(Graph& graph);

/// As foldSmallConstants, for constants of any size.
void foldWeights(Graph& graph);

/// Has the convolutions that remain calls, as those of a training step do, give channels last.
void putChannelsLast(Graph& graph);

/// Reads the rows of a table from the form that it was packed into for a product.
void lookUpPackedRows(Graph& graph);

/// Makes one instruction of elementwise calls that feed each other, and of the layer before them.
void fuseChains(Graph& graph);

class Passes {
 public:
  enum class Level { Main, Subgraph };

  /// All but those that NDOPS_SKIP_PASSES lists. Throws if it lists an unknown one.
  explicit Passes(const ModelOptions& options = {});

  const ModelOptions& options() const { return options_; }

  /// The result is made of calls alone if the graph was, and can be differentiated.
  void recognise(Graph& graph) const;

  /// Makes a recognised graph ready to run.
  void specialise(Graph& graph, Level level) const;

  void apply(Graph& graph, Level level) const {
    recognise(graph);
    specialise(graph, level);
  }

 private:
  void run(Graph& graph, std::initializer_list<void (*)(Graph&)> passes) const;

  ModelOptions options_;
  std::vector<void (*)(Graph&)> skipped_;
};

}  // namespace sd::engine
