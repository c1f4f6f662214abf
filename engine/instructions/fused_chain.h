// Elementwise calls that run as one kernels::Chain, alone or as the epilogue of a layer.
#pragma once

#include <memory>
#include <string>

#include "engine/instructions/layer.h"
#include "engine/program.h"
#include "kernels/elementwise/chain.h"

namespace sd::engine {

/// The inputs are the chain's operands. Fusing needs floats of one dtype that all fit into one of
/// the first `leaders`, which the first call reads. Any other inputs go through the calls one by
/// one.
class FusedChain final : public Instruction {
 public:
  FusedChain(kernels::Chain chain, int leaders, Program pieces, std::string name)
      : chain_(std::move(chain)),
        leaders_(leaders),
        pieces_(std::move(pieces)),
        name_(std::move(name)) {}

  std::string_view name() const override { return name_; }
  void run(Operands operands, Session& session) const override;

  const kernels::Chain& chain() const { return chain_; }

 private:
  const NDArray* leaderOf(std::span<const Input> inputs) const;
  void runPieces(Operands operands, Session& session) const;

  kernels::Chain chain_;
  int leaders_;
  Program pieces_;
  std::string name_;
};

/// The inputs are the layer's, and then the chain's but its first, which is the layer's result.
class FusedLayer final : public Instruction {
 public:
  FusedLayer(std::shared_ptr<const Instruction> layer, int layerInputs,
             std::shared_ptr<const FusedChain> chain);

  std::string_view name() const override { return name_; }
  void run(Operands operands, Session& session) const override;

 private:
  std::shared_ptr<const Instruction> layer_;
  int layerInputs_;
  std::shared_ptr<const FusedChain> chain_;
  std::string name_;
};

}  // namespace sd::engine
