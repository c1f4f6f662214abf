// Formulas that feed each other, run a tile at a time so that no result but the last leaves the
// first-level cache.
#pragma once

#include <span>
#include <vector>

#include "kernels/elementwise/bound_formula.h"
#include "kernels/moving/plane.h"
#include "ndops/memory_pool.h"

namespace sd::kernels {

class Staging;

class Chain {
 public:
  static constexpr int kMostOperands = kMaxOperands - 1;

  /// An input of a link.
  struct Source {
    enum class Kind { Operand, Number, Link };

    Kind kind;
    int index;
  };

  /// A formula of floats with one output.
  struct Link {
    const MapKernel* kernel;
    std::vector<Source> inputs;
    std::vector<double> constants;
  };

  /// The last link gives the result.
  Chain(std::vector<Link> links, std::vector<double> numbers);

  /// As kernels::map, in the compute type of the result.
  void map(Operands operands, const NDArray& result) const;

  /// A chain with its type chosen. Any number of threads may run it.
  class Bound {
   public:
    Bound(const Chain& chain, DataType type);

    /// On the calling thread. The result may be one of the operands.
    void run(std::span<const Plane> operands, const Plane& result, Extent extent) const;

   private:
    void runTile(std::span<const Plane> operands, const Plane& result, Extent extent,
                 Staging& staging) const;
    void runStagedTile(std::span<const Plane> operands, const Plane& result, Extent extent,
                       Staging& staging) const;

    const Chain& chain_;
    DataType type_;
    PoolVector<BoundFormula> formulas_;

    /// In `type_`, a double apart.
    PoolVector<double> numbers_;
  };

 private:
  std::vector<Link> links_;
  std::vector<double> numbers_;

  /// The scratch tile that holds each link's result. A tile is used again once that is spent.
  std::vector<int> tiles_;
  int tileCount_ = 0;
  int cost_ = 0;
};

}  // namespace sd::kernels
