#pragma once

// The default model: an average over kernels and coordinates, the values' logarithm and a plateau.
// docs/error-bars.md describes it.

#include <bquad/ensemble/logarithmic.hpp>
#include <bquad/operators/embedding.hpp>
#include <functional>
#include <utility>
#include <vector>

namespace bquad::detail {

/// Binds an operator to the measure in whichever coordinates.
using RuleMaker = std::function<MeansRule(const AnyMeasure&)>;

class Ensemble {
 public:
  Ensemble(const AnyMeasure& measure, RuleMaker make_rule, const FitOptions& options)
      : measure_(measure), make_rule_(std::move(make_rule)), options_(options) {}

  [[nodiscard]] Solution solve(Observations data, const Vector& spreads) const;

 private:
  /// Products over axes are tried where their means come cheaply.
  static bool suits_anova(const AnyMeasure& measure);

  /// Returns the least loss of a smooth kernel.
  double explore(Selection& selection, const Observations& data, const Vector& spreads) const;

  static Solution in_user_coordinates(Solution solution, const Coordinates& coordinates);

  [[nodiscard]] std::pair<Solution, Leader> average(const std::vector<Candidate>& candidates) const;

  const AnyMeasure& measure_;
  RuleMaker make_rule_;
  const FitOptions& options_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/ensemble.ipp>
#endif
