#pragma once

#include <array>
#include <bquad/ensemble/members/regimes/boundary.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// A process for each of two regimes, and the chance of each at a point.
class RegimeProcess final : public Process {
 public:
  /// The lower regime and then the upper.
  using Pair = std::array<std::shared_ptr<const Process>, 2>;
  using Rows = std::array<std::vector<Index>, 2>;

  RegimeProcess(Observations data, Rows rows, Pair regimes, Boundary boundary, AnyMeasure measure,
                std::uint64_t seed);

  [[nodiscard]] const Observations& data() const override { return data_; }
  [[nodiscard]] Estimate summary() const override;
  [[nodiscard]] Vector mean_at(const Points& x) const override;
  [[nodiscard]] double mean_terms() const override;
  [[nodiscard]] Prediction predict(const Points& x) const override;
  [[nodiscard]] Matrix deviations(const Points& x, Index count, Random& random) const override;
  [[nodiscard]] Prediction leave_one_out() const override { return held_out_; }
  [[nodiscard]] Quadrature integral() const override;
  [[nodiscard]] IntegralPosterior weighted_sum(const WeightedPoints& set) const override;
  [[nodiscard]] Vector held_out_shifts(const Vector& weights,
                                       const RowGroups& groups) const override;

 private:
  /// `with_chance` counts the part that chance has in the regime, as well as what is unknown.
  [[nodiscard]] Prediction mixed(const Prediction& lower, const Prediction& upper,
                                 const Prediction& latent, bool with_chance) const;

  Observations data_;
  Rows rows_;
  Pair regimes_;
  Boundary boundary_;
  std::shared_ptr<const ExactProcess> latent_;
  AnyMeasure measure_;
  std::uint64_t seed_;
  Prediction held_out_;
  /// The sum of the squares of the held-out errors that come from the boundary.
  double edge_squares_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/regimes/regime_process.ipp>
#endif
