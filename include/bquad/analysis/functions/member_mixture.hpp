#pragma once

// The members, weighted for predicting. Errors of either sign cancel in an integral, so the member
// that integrates best may predict badly.

#include <bquad/ensemble/ensemble.hpp>
#include <vector>

namespace bquad::detail {

/// The rows of a table that are held out, to weigh its members and to show its scatter.
std::vector<Index> held_out_places(const Observations& data, const Settings& settings);

/// Everything is in the user's units.
class MemberMixture {
 public:
  /// It refers to the ensemble.
  explicit MemberMixture(const Ensemble& ensemble);

  [[nodiscard]] Vector mean_at(const Points& x) const;

  /// The mean and sd of the function beneath any scatter.
  [[nodiscard]] Prediction predict(const Points& x) const;

  /// These rows of the table's `data`, each as the others predict it.
  [[nodiscard]] Prediction held_out(const std::vector<Index>& places) const;

 private:
  /// The weighted mean of a row of the members' `means`, in the units of the table's `data`. None
  /// counts as farther from their median than the values' range, so one wild member cannot ruin it.
  [[nodiscard]] double robust_mean(const Matrix& means, Index row) const;

  [[nodiscard]] Prediction mixture(const std::vector<Prediction>& parts) const;

  const Ensemble& ensemble_;
  std::vector<Index> places_;
  std::vector<const Member*> members_;
  std::vector<double> weights_;
  /// The values' range, in the units of the table's `data`.
  double reach_;
  Prediction held_out_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/member_mixture.ipp>
#endif
