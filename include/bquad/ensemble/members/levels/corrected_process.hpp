#pragma once

// A fine level as a multiple of a cheaper one plus a correction: Kennedy and O'Hagan's model,
// fitted a level at a time as by Le Gratiet and Garnier.

#include <bquad/ensemble/members/levels/baseline.hpp>
#include <memory>
#include <optional>

namespace bquad::detail {

/// The multiple is found by generalised least squares. Its error is carried by what the correction
/// could not imitate of the baseline, had it been fitted to that.
class CorrectedProcess final : public Process {
 public:
  /// The hypothesis is of the correction, and is unwarped. `at_rows` is the baseline at the rows of
  /// the subset. The multiple is fitted unless it is given. Throws `Unsupported` if the rows do not
  /// determine it.
  CorrectedProcess(Baseline baseline, Prediction at_rows, std::optional<double> multiple,
                   const Hypothesis& hypothesis, std::shared_ptr<const Subset> subset,
                   const AnyMeasure& measure, const Settings& settings);

  /// How much likelier the baseline makes the values, in nats.
  [[nodiscard]] double gain() const { return gain_; }

  /// The share of the integral's variance that comes from the baseline's errors.
  [[nodiscard]] double inherited_share() const { return own_.inherited_share; }

  [[nodiscard]] const Observations& data() const override { return subset_->data; }
  [[nodiscard]] Estimate summary() const override { return own_.integral.estimate; }
  [[nodiscard]] BQUAD_INLINE Vector mean_at(const Points& x) const override;
  [[nodiscard]] double mean_terms() const override {
    return baseline_.member().process()->mean_terms() + correction_->process()->mean_terms();
  }
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& x) const override;
  [[nodiscard]] BQUAD_INLINE Matrix deviations(const Points& x, Index count,
                                               Random& random) const override;
  [[nodiscard]] BQUAD_INLINE double unexplained_variance() const override;
  [[nodiscard]] Prediction leave_one_out() const override { return held_out_; }
  [[nodiscard]] Quadrature integral() const override { return own_.integral; }
  [[nodiscard]] BQUAD_INLINE std::optional<Quadrature> integral_over(
      const AnyMeasure& other) const override;
  [[nodiscard]] BQUAD_INLINE IntegralPosterior
  weighted_sum(const WeightedPoints& set) const override;
  [[nodiscard]] BQUAD_INLINE Vector held_out_shifts(const Vector& weights,
                                                    const RowGroups& groups) const override;

 private:
  struct Combined {
    Quadrature integral;
    double inherited_share = 0;
  };

  [[nodiscard]] Combined combined(Quadrature correction, const Estimate& of_baseline) const;

  /// The sd that the multiple's error gives the function, with its sign.
  [[nodiscard]] Vector multiple_errors(const Points& x, const Vector& of_baseline) const;

  Baseline baseline_;
  Prediction at_rows_;
  std::shared_ptr<const Subset> subset_;
  std::uint64_t seed_;
  std::shared_ptr<const Member> imitation_;
  std::shared_ptr<const Member> correction_;
  Index fitted_multiples_;  // 1 or 0
  double multiple_ = 0;
  double multiple_sd_ = 0;
  Vector multiple_weights_;  // its derivative in each value
  double gain_ = 0;
  /// Of the values once the multiple is unknown too, and that times the values.
  Matrix precision_;
  Vector solved_;
  Prediction held_out_;
  Combined own_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/levels/corrected_process.ipp>
#endif
