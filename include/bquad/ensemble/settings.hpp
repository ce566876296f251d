#pragma once

// The user's options, as the parts of the default model need them.

#include <bquad/ensemble/options.hpp>
#include <bquad/models/low_rank/model.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// The accuracy benchmark switches each of these off in turn, to show what it earns.
struct Ingredients {
  bool polynomial = true;
  bool tones = true;
  bool logarithmic_map = true;
  bool singular_map = true;
  bool logarithmic_warp = true;
  bool plateau = true;
  bool level_guard = true;
  bool gap_guard = true;
  bool ridge = true;
  bool regimes = true;
};

struct Settings {
  explicit Settings(const IntegrateOptions& options, const Ingredients& ingredients = {});

  [[nodiscard]] bool is_low_rank() const;

  /// `model.kernel`, which must be set, for this measure's inputs.
  [[nodiscard]] AnyKernel chosen_kernel(const AnyMeasure& measure) const;

  /// The chosen operator, bound to a measure.
  [[nodiscard]] MeansRule rule(const AnyMeasure& measure) const;

  /// The same for the means of Fourier features.
  [[nodiscard]] FeatureRule feature_means_rule(const AnyMeasure& measure) const;

  /// The chosen low-rank solver, or the best for about so many rows. `anywhere` asks for one that
  /// also predicts far from the rows and the measure.
  [[nodiscard]] LowRankRecipe low_rank_recipe(const AnyMeasure& measure, double rows,
                                              bool anywhere = false) const;

  /// Fits the chosen kernel, or the most likely radial one, for that solver.
  [[nodiscard]] LearnedBasis learn_basis(const AnyMeasure& measure, const Observations& sample,
                                         const Box& bounds, double rows) const;

  /// Throws unless the values keep within `bounds`. They start at `first_row` of the user's table.
  void require_within_bounds(const ConstBlock& values, Index first_row = 0) const;

  FitOptions fit;
  ModelChoice model;
  std::vector<std::string> input_names;
  Matrix failed_points;
  Matrix gradients;
  Interval bounds;
  Ingredients use;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/settings.ipp>
#endif
