#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/kernels/sums/series_sums.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>

namespace bquad::detail {

BQUAD_INLINE double replicate_spread_weight(Index replicates) {
  const auto count = static_cast<double>(replicates);
  return 1 / (count * (count - 3.3));
}

class DirectSums final : public SetSums {
 public:
  DirectSums(AnyKernel kernel, std::vector<WeightedPoints> sets, Execution execution)
      : kernel_(std::move(kernel)), sets_(std::move(sets)), execution_(std::move(execution)) {}

  [[nodiscard]] Vector at(const Points& x, const Vector& shares) const override {
    const KernelProduct product = kernel_product(execution_, kernel_, x);
    Vector z = Vector::Zero(x.rows());
    for (Index r = 0; r < shares.size(); ++r) {
      if (shares[r] != 0) {
        add_multiple(z.data(), shares[r], product(sets_[r].points, sets_[r].weights).data(),
                     z.size());
      }
    }
    return z;
  }

  [[nodiscard]] double total(Index first, Index second) const override {
    const WeightedPoints& a = sets_[first];
    return first == second && execution_.device() == nullptr
               ? kernel_quadratic_form(kernel_, a.points, a.weights)
               : a.weights.dot(at(a.points, Vector::Unit(std::ssize(sets_), second)));
  }

 private:
  AnyKernel kernel_;
  std::vector<WeightedPoints> sets_;
  Execution execution_;
};

BQUAD_INLINE PointSums::PointSums(const AnyKernel& kernel, std::vector<WeightedPoints> sets,
                                  Vector shares, const Execution& execution, bool directly)
    : PointSums(kernel,
                directly || execution.device() != nullptr ? nullptr
                                                          : SeriesSums::if_quicker(kernel, sets),
                sets.front(), std::move(shares)) {
  if (!sums_) {
    sums_ = shared_new<const DirectSums>(kernel, std::move(sets), execution);
  }
}

BQUAD_INLINE PointSums::PointSums(const AnyKernel& kernel, std::shared_ptr<const SetSums> sums,
                                  WeightedPoints first_set, Vector shares)
    : sums_(std::move(sums)),
      first_set_(std::move(first_set)),
      shares_(std::move(shares)),
      scale_(variances(kernel, first_set_.points).maxCoeff()),
      totals_([this] { return compute_totals(); }) {}

BQUAD_INLINE const Vector& PointSums::totals() const { return totals_(); }

BQUAD_INLINE double PointSums::self_pair_bias() const {
  const Index last = shares_.size() - 1;
  return std::abs((sums_->total(0, 0) + sums_->total(last, last)) / 2 - sums_->total(0, last));
}

BQUAD_INLINE Matrix PointSums::each_at(const Points& x) const {
  Matrix z(x.rows(), shares_.size());
  for (Index r = 0; r < z.cols(); ++r) {
    set_column(z, r, sums_->at(x, Vector::Unit(z.cols(), r)));
  }
  return z;
}

BQUAD_INLINE Vector PointSums::compute_totals() const {
  Vector totals(shares_.size());
  for (Index r = 0; r < totals.size(); ++r) {
    totals[r] = sums_->total(r, r);
  }
  return totals;
}

BQUAD_INLINE KernelMeans point_sum_means(const char* method,
                                         const std::shared_ptr<const PointSums>& sums,
                                         double spread_weight) {
  const double scale = sums->scale();
  const double rounding = sums->rounding();
  return {.method = method,
          .at = [sums](const Points& x) { return sums->at(x); },
          .total = Lazy<double>([sums] { return sums->shares().dot(sums->totals()); }),
          .error = known(rounding),
          .scale = scale,
          .replicates =
              [=](const Points& x) {
                return Replicates{sums->each_at(x), sums->totals(), sums->shares(), spread_weight,
                                  rounding};
              },
          .sampled = true};
}

}  // namespace bquad::detail
