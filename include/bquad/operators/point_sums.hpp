#pragma once

// Kernel means of discrete measures, by direct summation.

#include <bquad/core/rows.hpp>
#include <bquad/kernels/execution.hpp>
#include <bquad/operators/kernel_means.hpp>

namespace bquad::detail {

/// Z of one set costs its size squared, so larger measures are split into sets of this size.
inline constexpr Index largest_point_set = 16384;

/// Turns replicates' summed squared deviation into the variance of their mean, widened as Student's
/// t is for so few.
inline double replicate_spread_weight(Index replicates) {
  const auto count = static_cast<double>(replicates);
  return 1 / (count * (count - 3.3));
}

/// A blend of discrete measures.
class PointSums {
 public:
  PointSums(AnyKernel kernel, std::vector<WeightedPoints> sets, Vector shares,
            Execution execution = {})
      : kernel_(std::move(kernel)),
        sets_(std::move(sets)),
        shares_(std::move(shares)),
        execution_(std::move(execution)),
        totals_([this] { return compute_totals(); }) {}

  PointSums(const PointSums&) = delete;
  PointSums& operator=(const PointSums&) = delete;

  [[nodiscard]] const std::vector<WeightedPoints>& sets() const { return sets_; }
  [[nodiscard]] const Vector& shares() const { return shares_; }
  [[nodiscard]] const Vector& totals() const { return totals_(); }
  [[nodiscard]] double scale() const { return variances(kernel_, sets_.front().points).maxCoeff(); }

  /// By how much one set's Z is too high: half the squared distance between two sets' means.
  [[nodiscard]] double self_pair_bias() const {
    const WeightedPoints& a = sets_.front();
    const WeightedPoints& b = sets_.back();
    return std::abs((total_of(a) + total_of(b)) / 2 - pair_total(a, b));
  }

  /// A column for each set.
  [[nodiscard]] Matrix each_at(const Points& x) const {
    const KernelProduct product = kernel_product(execution_, kernel_, x);
    Matrix z(x.rows(), shares_.size());
    for (Index r = 0; r < z.cols(); ++r) {
      z.col(r) = product(sets_[r].points, sets_[r].weights);
    }
    return z;
  }

  [[nodiscard]] Vector at(const Points& x) const {
    const KernelProduct product = kernel_product(execution_, kernel_, x);
    Vector z = Vector::Zero(x.rows());
    for (Index r = 0; r < shares_.size(); ++r) {
      z += shares_[r] * product(sets_[r].points, sets_[r].weights);
    }
    return z;
  }

 private:
  [[nodiscard]] double pair_total(const WeightedPoints& a, const WeightedPoints& b) const {
    return a.weights.dot(
        Vector(kernel_product(execution_, kernel_, a.points)(b.points, b.weights)));
  }

  [[nodiscard]] double total_of(const WeightedPoints& set) const {
    return execution_.device() != nullptr ? pair_total(set, set)
                                          : kernel_quadratic_form(kernel_, set.points, set.weights);
  }

  [[nodiscard]] Vector compute_totals() const {
    Vector totals(shares_.size());
    for (Index r = 0; r < totals.size(); ++r) {
      totals[r] = total_of(sets_[r]);
    }
    return totals;
  }

  AnyKernel kernel_;
  std::vector<WeightedPoints> sets_;
  Vector shares_;
  Execution execution_;
  Lazy<Vector> totals_;
};

inline KernelMeans point_sum_means(const char* method, const std::shared_ptr<const PointSums>& sums,
                                   double spread_weight) {
  const double scale = sums->scale();
  const double rounding = 16 * epsilon * scale;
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

/// Exact for `Samples`. The estimator takes a long chain as interleaved parts, which leaves the
/// mean exact, bounds the variance from above, and keeps the cost linear in its length.
inline KernelMeans sample_means(const AnyKernel& kernel, const Samples& samples) {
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
  KernelMeans means = point_sum_means(
      "analytic",
      std::make_shared<const PointSums>(kernel, std::move(sets), Numbers(shares).values()), 0);
  means.total = Lazy<double>(
      [=] { return kernel_quadratic_form(kernel, samples.points(), samples.weights()); });
  return means;
}

}  // namespace bquad::detail
