#include <algorithm>

#include "kernels/layers/softmax.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"
#include "ops/loss/prefix_search.h"

namespace sd::ops {
namespace {

constexpr LongType kUsualBeamWidth = 25;
constexpr LongType kWidestBeam = 1 << 16;

struct BeamCall {
  explicit BeamCall(const Context& block)
      : logProbs(block.input(0)),
        beamWidth(block.intArg(1, kUsualBeamWidth)),
        best(block.intArg(2, 1)),
        normalizes(block.boolArg(0, false)) {
    requireRank("log_probs", logProbs, 3);
    examples = logProbs.sizeAt(0);
    frames = logProbs.sizeAt(1);
    classes = logProbs.sizeAt(2);
    requireDims("sequence_lengths", block.input(1), {examples});
    require(classes > 0, "log_probs of shape {} has no classes", logProbs.dims());
    require(beamWidth >= 1 && beamWidth <= kWidestBeam, "beam_width must be in [1, {}], got {}",
            kWidestBeam, beamWidth);
    require(best >= 1 && best <= beamWidth, "num_best must be in [1, beam_width = {}], got {}",
            beamWidth, best);

    blank = block.intArg(0, -1);
    if (blank < 0 || blank >= classes) blank = classes - 1;
  }

  /// Searches the first `length` frames of example `b`.
  PrefixSearch search(LongType b, LongType length) const {
    const NDArray source = views::slice(views::pick(logProbs, 0, b), 0, 0, length);
    const NDArray values = NDArray::uninitialized(Shape(DOUBLE, source.dims()));
    values.assign(source);
    if (normalizes) kernels::logSoftmax(values, AxisSet::of({1}, 2), values);

    PrefixSearch prefixes(classes, blank, beamWidth);
    for (LongType t = 0; t < length; ++t) prefixes.advance(values.data<double>() + t * classes);
    return prefixes;
  }

  const NDArray& logProbs;
  LongType beamWidth;
  LongType best;
  bool normalizes;
  LongType examples;
  LongType frames;
  LongType classes;
  LongType blank;
};

}  // namespace

CUSTOM_OP_IMPL(ctc_beam, 2, 3, false, 0, -2) {
  const BeamCall call(block);
  const PoolVector<LongType> frameCounts = kernels::readIntegers(block.input(1));
  const kernels::DenseOutput sequences(block.output(0), INT64);
  const kernels::DenseOutput scores(block.output(1), DOUBLE);
  const kernels::DenseOutput lengths(block.output(2), INT64);
  sequences.array().nullify();
  scores.array().assign(kLogZero);
  lengths.array().nullify();

  const auto decode = [&](LongType b) {
    const LongType length =
        frameCounts[b] < 0 ? call.frames : std::min(frameCounts[b], call.frames);
    if (length == 0) return;

    const PrefixSearch prefixes = call.search(b, length);
    if (prefixes.size() < call.best) return;

    for (LongType rank = 0, slot = b * call.best; rank < call.best; ++rank, ++slot) {
      LongType* labels = sequences.data<LongType>() + slot * call.frames;
      lengths.data<LongType>()[slot] = prefixes.spell(rank, labels);
      scores.data<double>()[slot] = prefixes.score(rank);
    }
  };
  parallel_for(call.examples, grainFor(call.frames * (call.classes + 256) * call.beamWidth),
               [&](LongType begin, LongType end) {
                 for (LongType b = begin; b < end; ++b) decode(b);
               });

  for (const kernels::DenseOutput* output : {&sequences, &scores, &lengths}) output->commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(ctc_beam) {
  const BeamCall call(block);
  const DataType index = block.input(1).dataType();
  return block.outputShapes(Shape(index, {call.examples, call.best, call.frames}),
                            Shape(call.logProbs.dataType(), {call.examples, call.best}),
                            Shape(index, {call.examples, call.best}));
}

DECLARE_TYPES(ctc_beam) {
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_FLOATS})->setAllowedInputTypes(1, {ALL_INDICES});
  getOpDescriptor()->setAllowedOutputTypes({ALL_INDICES})->setAllowedOutputTypes(1, {ALL_FLOATS});
}

DESCRIBE_OP(ctc_beam) {
  op.summary("The likeliest label sequences of CTC frames, by a beam search.");
  op.input("log_probs").shaped("[N, T, C]").input("sequence_lengths").indices().shaped("[N]");
  op.output("sequences").shaped("[N, num_best, T]").typed("like sequence_lengths");
  op.output("log_probabilities").shaped("[N, num_best]");
  op.output("lengths").shaped("[N, num_best]").typed("like sequence_lengths");
  op.intArg("blank_index", -1).about("out of range, it means the last class");
  op.intArg("beam_width", kUsualBeamWidth).about("at most 65536").intArg("num_best", 1);
  op.boolArg("normalize_logits", false).about("applies log_softmax to log_probs first");
}

}  // namespace sd::ops
