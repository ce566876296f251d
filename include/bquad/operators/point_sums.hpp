#pragma once

// Kernel means of discrete measures, by summation.

#include <bquad/kernels/execution.hpp>
#include <bquad/operators/kernel_means.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// Z of one set costs its size squared, so larger measures are split into sets of this size.
inline constexpr Index largest_point_set = 16384;

/// Turns replicates' summed squared deviation into the variance of their mean, widened as Student's
/// t is for so few.
double replicate_spread_weight(Index replicates);

/// A blend of discrete measures.
class PointSums {
 public:
  /// `directly` keeps the last two digits, which a sum by FFT would lose.
  PointSums(const AnyKernel& kernel, std::vector<WeightedPoints> sets, Vector shares,
            const Execution& execution = {}, bool directly = false);

  /// For sets that are held elsewhere, but for the first.
  PointSums(const AnyKernel& kernel, std::shared_ptr<const SetSums> sums, WeightedPoints first_set,
            Vector shares);

  PointSums(const PointSums&) = delete;
  PointSums& operator=(const PointSums&) = delete;

  [[nodiscard]] const WeightedPoints& first_set() const { return first_set_; }
  [[nodiscard]] const Vector& shares() const { return shares_; }
  [[nodiscard]] const Vector& totals() const;
  [[nodiscard]] double scale() const { return scale_; }

  /// The error of any of its sums.
  [[nodiscard]] double rounding() const { return sums_->error() * scale_; }

  /// By how much one set's Z is too high: half the squared distance between two sets' means.
  [[nodiscard]] double self_pair_bias() const;

  /// A column for each set.
  [[nodiscard]] Matrix each_at(const Points& x) const;

  [[nodiscard]] Vector at(const Points& x) const { return sums_->at(x, shares_); }

 private:
  [[nodiscard]] Vector compute_totals() const;

  std::shared_ptr<const SetSums> sums_;
  WeightedPoints first_set_;
  Vector shares_;
  double scale_;
  Lazy<Vector> totals_;
};

KernelMeans point_sum_means(const char* method, const std::shared_ptr<const PointSums>& sums,
                            double spread_weight);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/operators/point_sums.ipp>
#endif
