// Greedy selection of boxes. The length of the result depends on the values, so each shape function
// makes the selection too.
#include <algorithm>

#include "kernels/moving/dense.h"
#include "ops/images/box_selection.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

struct Suppression {
  explicit Suppression(const Context& block, bool hasThresholdInputs)
      : scores(block.input(1)),
        overlapThreshold(block.floatArg(0, 0.5)),
        scoreThreshold(block.floatArg(1, kNoScoreThreshold)) {
    require(block.width() > 2 || block.numI() == 1,
            "max_output_size is needed, as input 2 or as the one integer argument");
    limit = block.width() > 2 ? oneNumber<LongType>(block.input(2), "max_output_size")
                              : block.intArg(0);
    require(limit >= 0, "max_output_size must not be negative, got {}", limit);
    selectsNothing = limit == 0 || block.input(0).isEmpty() || scores.isEmpty();

    if (!hasThresholdInputs || selectsNothing) return;
    if (block.width() > 3) overlapThreshold = oneNumber<double>(block.input(3), "iou_threshold");
    if (block.width() > 4) scoreThreshold = oneNumber<double>(block.input(4), "score_threshold");
  }

  Selection select(LongType count, Ties ties,
                   FunctionRef<bool(LongType, const Selection&)> admit) const {
    requireDims("scores", scores, {count});
    return selectGreedily(scores, scoreThreshold, ties, limit, admit);
  }

  const NDArray& scores;
  double overlapThreshold;
  double scoreThreshold;
  LongType limit;
  bool selectsNothing;
};

template <class T>
Selection selectAmong(const NDArray& boxes, const Suppression& call, Ties ties) {
  const NDArray dense = kernels::contiguous(boxes, dataTypeOf<T>());
  const T* corners = dense.data<T>();

  // Integer boxes divide as integers, so only an overlap of 1 can exceed their threshold of 0.
  const double ownThreshold = roundedTo(boxes.dataType(), call.overlapThreshold);
  const bool isWhole = isInteger(boxes.dataType());
  const auto suppresses = [&](T overlap) {
    if (ties == Ties::Drop) {
      return static_cast<float>(overlap) >= static_cast<float>(call.overlapThreshold);
    }
    return overlap > ownThreshold && (!isWhole || overlap >= 1);
  };

  PoolVector<UprightBox<T>> kept;
  return call.select(boxes.sizeAt(0), ties, [&](LongType candidate, const Selection&) {
    const UprightBox<T> box(corners + 4 * candidate);
    for (const UprightBox<T>& other : kept) {
      if (suppresses(box.intersectionOverUnion(other))) return false;
    }
    kept.push_back(box);
    return true;
  });
}

Selection selectBoxes(const Context& block, Ties ties) {
  const Suppression call(block, true);
  if (call.selectsNothing) return {};

  const NDArray& boxes = block.input(0);
  requireBoxes(boxes);
  requireTypeLike("scores", call.scores, "boxes", boxes);
  require(call.overlapThreshold >= 0 && call.overlapThreshold <= 1,
          "iou_threshold must be in [0, 1], got {}", call.overlapThreshold);
  return computeType(boxes.dataType()) == FLOAT32 ? selectAmong<float>(boxes, call, ties)
                                                  : selectAmong<double>(boxes, call, ties);
}

Selection selectByOverlaps(const Context& block) {
  const Suppression call(block, false);
  const NDArray& overlaps = block.input(0);
  require(overlaps.rankOf() == 2 && overlaps.sizeAt(0) == overlaps.sizeAt(1),
          "overlaps must be a square matrix, got shape {}", overlaps.dims());

  // Few of the N² overlaps are read, so they are not converted beforehand.
  const auto threshold = static_cast<float>(call.overlapThreshold);
  const DimSpan strides = overlaps.strides();
  return dispatch<FloatTypes>(overlaps.dataType(), [&]<class T>() {
    const T* values = overlaps.data<T>();
    return call.select(
        overlaps.sizeAt(0), Ties::Drop, [&](LongType candidate, const Selection& selected) {
          return std::ranges::none_of(selected, [&](LongType other) {
            return static_cast<float>(values[candidate * strides[0] + other * strides[1]]) >=
                   threshold;
          });
        });
  });
}

Status storeSelection(Context& block, Selection selected) {
  if (selected.empty()) return Status::OK;

  block.output(0).assign(NDArray(selected.data(), Shape::vector(INT64, std::ssize(selected))));
  return Status::OK;
}

ShapeList* selectionShape(Context& block, const Selection& selected) {
  return block.outputShapes(Shape::vector(INT32, std::ssize(selected)));
}

void allowSuppression(OpDescriptor* op, TypeSet boxes) {
  op->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, boxes)
      ->setAllowedInputTypes(1, boxes)
      ->setAllowedOutputTypes({ALL_INDICES});
}

/// Follows the boxes or their overlaps.
void describeSuppression(OpDescription& op, const char* overlapThreshold) {
  op.input("scores").shaped("[K]").optionalInput("max_output_size_input").indices();
  op.output("indices").shaped("[selected]").typed("int32").optionalIntArg("max_output_size");
  op.floatArg(overlapThreshold, 0.5).floatArg("score_threshold", kNoScoreThreshold);
}

void describeBoxSuppression(OpDescription& op) {
  describeSuppression(op.input("boxes").shaped("[K, 4]"), "iou_threshold");
  op.optionalInput("iou_threshold_input").optionalInput("score_threshold_input");
}

}  // namespace

CUSTOM_OP_IMPL(non_max_suppression, 2, 1, false, 0, 0) {
  return storeSelection(block, selectBoxes(block, Ties::Keep));
}

DECLARE_SHAPE_FN(non_max_suppression) {
  return selectionShape(block, selectBoxes(block, Ties::Keep));
}

DECLARE_TYPES(non_max_suppression) {
  allowSuppression(getOpDescriptor(), {ALL_NUMBERS});
}

DESCRIBE_OP(non_max_suppression) {
  op.summary(
      "Selects boxes (y1, x1, y2, x2) by descending score, down to score_threshold, skipping those "
      "whose intersection over union with a selected one exceeds iou_threshold.");
  describeBoxSuppression(op.tensorflow("NonMaxSuppression").tensorflow("NonMaxSuppressionV2"));
}

CUSTOM_OP_IMPL(non_max_suppression_v3, 2, 1, false, 0, 0) {
  return storeSelection(block, selectBoxes(block, Ties::Drop));
}

DECLARE_SHAPE_FN(non_max_suppression_v3) {
  return selectionShape(block, selectBoxes(block, Ties::Drop));
}

DECLARE_TYPES(non_max_suppression_v3) {
  allowSuppression(getOpDescriptor(), {ALL_FLOATS});
}

DESCRIBE_OP(non_max_suppression_v3) {
  op.summary(
      "As non_max_suppression, but a box whose score or overlap equals its threshold is dropped.");
  describeBoxSuppression(op.tensorflow("NonMaxSuppressionV3"));
}

CUSTOM_OP_IMPL(non_max_suppression_overlaps, 2, 1, false, 0, 0) {
  return storeSelection(block, selectByOverlaps(block));
}

DECLARE_SHAPE_FN(non_max_suppression_overlaps) {
  return selectionShape(block, selectByOverlaps(block));
}

DECLARE_TYPES(non_max_suppression_overlaps) {
  allowSuppression(getOpDescriptor(), {ALL_FLOATS});
}

DESCRIBE_OP(non_max_suppression_overlaps) {
  op.summary("As non_max_suppression_v3, with overlaps[candidate, selected] given as a matrix.");
  describeSuppression(op.input("overlaps").shaped("[K, K]"), "overlap_threshold");
  op.tensorflow("NonMaxSuppressionWithOverlaps");
}

}  // namespace sd::ops
