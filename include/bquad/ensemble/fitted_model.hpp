#pragma once

#include <bquad/core/threads.hpp>
#include <bquad/ensemble/level.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/estimate.hpp>
#include <memory>
#include <string>
#include <vector>

namespace bquad {

/// One of the models that a `Surrogate` averages.
struct MemberSummary {
  /// Such as "matern32 of the logarithm" or "polynomial with 12 terms". It is meant to be read, and
  /// its wording may change.
  std::string name{};
  /// Its share of the average. The weights sum to 1.
  double weight = 0;
  /// The integral by this model alone, and its sd.
  double mean = 0;
  double sd = 0;
};

namespace detail {

class Ensemble;

/// All that a fit gives, in the user's units.
struct FittedModel {
  /// It answers every question but the integral. Beside a large lattice, it is fitted only when it
  /// is needed.
  Lazy<std::shared_ptr<const Ensemble>> ensemble;
  Matrix x;
  Vector y;
  Estimate integral;
  /// The heaviest first.
  std::vector<MemberSummary> members;
  /// After `fit_levels`: what each level gives and costs, and the fits of all but the last.
  std::vector<LevelSummary> levels{};
  std::vector<double> costs{};
  std::vector<std::shared_ptr<const Ensemble>> cheaper{};
};

FittedModel fitted_model(const std::shared_ptr<const Ensemble>& ensemble);

}  // namespace detail

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/fitted_model.ipp>
#endif
