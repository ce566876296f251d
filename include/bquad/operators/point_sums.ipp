#pragma once

#include <bquad/core/rows.hpp>
#include <bquad/kernels/series_sums.hpp>
#include <bquad/kernels/tiled.hpp>
#include <bquad/numerics/dense.hpp>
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
        z += shares[r] * product(sets_[r].points, sets_[r].weights);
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
    sums_ = std::make_shared<const DirectSums>(kernel, std::move(sets), execution);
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
    z.col(r) = sums_->at(x, Vector::Unit(z.cols(), r));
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

BQUAD_INLINE KernelMeans sample_means(const AnyKernel& kernel, const Samples& samples) {
  const Index count = samples.weights().size();
  const Index parts = ceil_div(count, largest_point_set);
  std::vector<WeightedPoints> sets;
  std::vector<double> shares;
  for (Index part = 0; part < parts; ++part) {
    std::vector<Index> rows;
    for (Index row = part; row < count; row += parts) {
      rows.push_back(row);
    }
    const Vector weights = select_rows(samples.weights(), rows);
    if (weights.sum() > 0) {
      shares.push_back(weights.sum());
      sets.push_back({select_rows(samples.points(), rows), weights / shares.back()});
    }
  }
  // The digits matter to a smooth fit, so they are given up only for sums that would take seconds.
  constexpr Index most_direct_parts = 8;
  KernelMeans means = point_sum_means(
      "analytic",
      std::make_shared<const PointSums>(kernel, std::move(sets), Numbers(shares).values(),
                                        Execution(), parts <= most_direct_parts),
      0);
  means.total = Lazy<double>([=] {
    const auto series =
        parts <= most_direct_parts
            ? nullptr
            : SeriesSums::if_quicker(kernel, {{samples.points(), samples.weights()}});
    return series ? series->total(0, 0)
                  : kernel_quadratic_form(kernel, samples.points(), samples.weights());
  });
  return means;
}

}  // namespace bquad::detail
