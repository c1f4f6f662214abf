// Chooses the form of a filter, and the method for each call.
#include "blas/filters.h"

#include "blas/filters/depthwise_filter.h"
#include "blas/filters/direct_filter.h"
#include "blas/filters/winograd_filter.h"
#include "blas/weights.h"

namespace sd::blas {
namespace {

class PointwiseFilter final : public Filter {
 public:
  explicit PointwiseFilter(const FilterSource& source)
      : weights_(packWeights({source.shape, true, source.rows})) {}

  void apply(const FilterCall& call) const override {
    weights_->multiply(call.x, call.bias, call.y, call.epilogue);
  }

  void unpack(LongType first, const NDArray& rows) const override {
    const kernels::Extent extent = {rows.sizeAt(0), weights_->inputs()};
    weights_->unpack({0, extent.columns, first, extent.rows},
                     kernels::densePlane(rows.bytes(), rows.dataType(), extent).transposed());
  }

 private:
  std::shared_ptr<const Weights> weights_;
};

class WindowFilter final : public Filter {
 public:
  explicit WindowFilter(const FilterSource& source) : panels_(source) {}

  void apply(const FilterCall& call) const override {
    if (panels_.kind == FilterKind::Depthwise) return filters::convolveDepthwise(panels_, call);
    if (!filters::convolveByWinograd(panels_, call)) filters::DirectSums(panels_, call).run();
  }

  void unpack(LongType first, const NDArray& rows) const override { panels_.unpack(first, rows); }

 private:
  filters::FilterPanels panels_;
};

}  // namespace

std::shared_ptr<const Filter> packFilter(const FilterSource& source) {
  if (source.kind == FilterKind::Pointwise) return std::make_shared<const PointwiseFilter>(source);
  return std::make_shared<const WindowFilter>(source);
}

}  // namespace sd::blas
