#pragma once

#include <bquad/models/process.hpp>
#include <bquad/models/training/search_space.hpp>
#include <bquad/operators/embedding.hpp>
#include <memory>
#include <optional>

namespace bquad::detail {

/// `Process::held_out_shifts`, for values y of precision P. `solved` is P y.
Vector shifts_without(const RowGroups& groups, const Vector& weights, const Matrix& precision,
                      const Vector& solved);

/// A kernel, with every row in one Cholesky factor.
class ExactProcess final : public Process {
 public:
  /// `rule` is needed only by `integral`.
  ExactProcess(Hyperparameters found, const Observations& data, MeansRule rule = {},
               const Execution& execution = {});

  [[nodiscard]] const Observations& data() const override { return gp_->data(); }
  [[nodiscard]] BQUAD_INLINE Estimate summary() const override;
  [[nodiscard]] Vector mean_at(const Points& x) const override { return gp_->mean_at(x); }
  [[nodiscard]] Prediction predict(const Points& x) const override { return gp_->predict(x); }
  [[nodiscard]] Matrix deviations(const Points& x, Index count, Random& random) const override {
    return gp_->deviations(x, count, random);
  }
  [[nodiscard]] Prediction leave_one_out() const override { return gp_->leave_one_out(); }
  [[nodiscard]] Quadrature integral() const override { return integral_by(rule_); }
  [[nodiscard]] BQUAD_INLINE std::optional<Quadrature> integral_over(
      const AnyMeasure& other) const override;
  [[nodiscard]] BQUAD_INLINE IntegralPosterior
  weighted_sum(const WeightedPoints& set) const override;
  [[nodiscard]] BQUAD_INLINE Vector held_out_shifts(const Vector& weights,
                                                    const RowGroups& groups) const override;
  [[nodiscard]] const ExactGp* exact() const override { return gp_.get(); }

  [[nodiscard]] Quadrature integral_by(const MeansRule& rule) const;

 private:
  Hyperparameters found_;
  std::shared_ptr<const ExactGp> gp_;
  MeansRule rule_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/exact_process.ipp>
#endif
