// The length of the result depends on the values, so the shape function makes the selection too.
#include "ops/images/box_selection.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

UprightBox<float> boxAroundCentre(const float* box) {
  const float corners[] = {box[0] - box[2] / 2, box[1] - box[3] / 2, box[0] + box[2] / 2,
                           box[1] + box[3] / 2};
  return UprightBox<float>(corners);
}

/// Three numbers for each box: its image, its class and its index.
Selection selectInEachClass(const Context& block) {
  const NDArray& boxes = block.input(0);
  const NDArray& scores = block.input(1);
  require(boxes.rankOf() == 3 && boxes.sizeAt(2) == 4, "boxes must be [N, K, 4], got shape {}",
          boxes.dims());
  requireRank("scores", scores, 3);
  requireDims("scores", scores, {boxes.sizeAt(0), scores.sizeAt(1), boxes.sizeAt(1)});

  const auto limit = oneNumber<LongType>(block.input(2), "max_per_class");
  const auto mostOverlap = oneNumber<float>(block.input(3), "iou_threshold");
  const double leastScore =
      block.width() > 4 ? oneNumber<double>(block.input(4), "score_threshold") : kNoScoreThreshold;
  require(mostOverlap >= 0 && mostOverlap <= 1, "iou_threshold must be in [0, 1], got {}",
          mostOverlap);
  if (scores.isEmpty()) return {};

  const NDArray dense = kernels::contiguous(boxes, FLOAT32);
  const bool hasCentres = block.boolArg(0, false);
  Selection rows;
  for (LongType image = 0; image < scores.sizeAt(0); ++image) {
    const float* own = dense.data<float>() + image * boxes.sizeAt(1) * 4;
    for (LongType label = 0; label < scores.sizeAt(1); ++label) {
      PoolVector<UprightBox<float>> kept;
      const auto admit = [&](LongType candidate, const Selection&) {
        const float* numbers = own + 4 * candidate;
        const auto box = hasCentres ? boxAroundCentre(numbers) : UprightBox<float>(numbers);
        for (const UprightBox<float>& other : kept) {
          if (box.intersectionOverUnion(other) > mostOverlap) return false;
        }
        kept.push_back(box);
        return true;
      };

      const NDArray ownScores = views::pick(views::pick(scores, 0, image), 0, label);
      for (const LongType index : selectGreedily(ownScores, leastScore, Ties::Drop, limit, admit)) {
        rows.insert(rows.end(), {image, label, index});
      }
    }
  }
  return rows;
}

Shape shapeOfRows(const Selection& rows) {
  return {INT64, {std::ssize(rows) / 3, 3}};
}

}  // namespace

CUSTOM_OP_IMPL(batched_non_max_suppression, 4, 1, false, 0, 0) {
  Selection rows = selectInEachClass(block);
  if (!rows.empty()) block.output(0).assign(NDArray(rows.data(), shapeOfRows(rows)));
  return Status::OK;
}

DECLARE_SHAPE_FN(batched_non_max_suppression) {
  return block.outputShapes(shapeOfRows(selectInEachClass(block)));
}

DECLARE_TYPES(batched_non_max_suppression) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setAllowedInputTypes(1, {ALL_FLOATS})
      ->setAllowedOutputTypes({ALL_INDICES});
}

DESCRIBE_OP(batched_non_max_suppression) {
  op.summary(
      "non_max_suppression for each class of each image, among the scores above score_threshold. "
      "A row of the result is an image, a class and a box.");
  op.input("boxes").shaped("[N, K, 4]").input("scores").shaped("[N, classes, K]");
  op.input("max_per_class").indices().input("iou_threshold").optionalInput("score_threshold");
  op.boolArg("has_centres", false).about("whether a box is its centre and size, not two corners");
  op.output("indices").shaped("[selected, 3]").typed("int64").onnx("NonMaxSuppression");
}

}  // namespace sd::ops
