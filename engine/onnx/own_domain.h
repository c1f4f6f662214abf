// The domain org.ndops, whose nodes call the registered op of their type's name. Users store such
// files, so what version 1 means never changes. docs/graphs.md specifies it.
#pragma once

#include "engine/onnx/lowering.h"
#include "formats/onnx/writer.h"

namespace sd::engine {

inline constexpr std::string_view kOwnDomain = "org.ndops";
inline constexpr int kOwnVersion = 1;

// Doc strings, which other engines ignore, for what a graph could not say of its inputs.

/// On an input whose dtype nobody stated. It takes any.
inline constexpr std::string_view kTypeIsAssumed = "org.ndops: the type is assumed";

/// On a standard node whose operands, for all that is known, might be [1, 1] and a vector.
inline constexpr std::string_view kBroadcastsAsLibnd4j = "org.ndops: [1, 1] is a scalar";

void requireKnownOwnVersion(std::span<const proto::Opset> opsets);

/// The arguments of a call as the attributes that lowerOwnOp reads.
proto::Attributes attributesOf(const Arguments& arguments);
void lowerOwnOp(Lowering& node);

/// Whether an attribute, which is a float32, holds it exactly.
bool fitsAttribute(double number);

}  // namespace sd::engine
