#pragma once

// The answers about a fit's output. Draws of the function give them where the model resolves it,
// and the rows' own residuals where it does not.

#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/analysis/indices/sensitivity.hpp>
#include <bquad/analysis/output/borrowed_law.hpp>
#include <bquad/analysis/output/output_law.hpp>
#include <bquad/analysis/output/predictor.hpp>
#include <bquad/analysis/output/scatter.hpp>
#include <bquad/analysis/output/support.hpp>
#include <bquad/analysis/quantity.hpp>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/threads.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// All of it follows from the function, and each part is found when it is first needed.
class Output {
 public:
  /// It refers to the function.
  explicit Output(const FittedFunction& function);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  // Each is of a new run, or of the function beneath.
  [[nodiscard]] Prediction predict(const Points& x, bool with_scatter) const;

  [[nodiscard]] Quantity spread(bool with_scatter) const;
  [[nodiscard]] Quantity quantile(double probability, bool with_scatter) const;
  [[nodiscard]] Quantity probability(double threshold, bool above, bool with_scatter) const;

  /// The share of the variance that is scatter.
  [[nodiscard]] Quantity unexplained() const;

  /// Of the function beneath: for each input, and its Shapley effect.
  [[nodiscard]] const IndexStatistics& input_indices() const { return input_indices_(); }
  [[nodiscard]] const std::vector<Statistic>& shapley_effects() const { return shapley_effects_(); }

 private:
  /// The function beneath the scatter, for a question about a tail with this probability.
  [[nodiscard]] const OutputLaw& function_law(double tail = 1) const;

  /// The sd of its mean in the scenario, in the units of the table's `data`.
  [[nodiscard]] double explained_sd() const;

  /// What the model says of its own error, at points of the measure, in the units of the table's
  /// `data`.
  [[nodiscard]] double find_model_variance() const;

  /// Whether the model leaves enough unresolved to change the answers.
  [[nodiscard]] bool is_unresolved() const;

  /// Whether the model's ripples would pass an edge of the support near this value.
  [[nodiscard]] bool is_at_edge(double value) const;

  /// The part of the held-out variance that is scatter, in the units of the table's `data`.
  [[nodiscard]] double noise_variance() const;

  /// Adds the fit's warnings, and the draws' error if the rows do not stand for the measure.
  [[nodiscard]] Quantity finished(Quantity borrowed, FunctionRef<Quantity()> drawn) const;

  /// The least tail that borrowed residuals speak for.
  [[nodiscard]] double supported_tail() const;

  const FittedFunction& function_;
  Lazy<std::shared_ptr<const MeanLaw>> shared_mean_;
  Lazy<std::shared_ptr<const MeanLaw>> fine_mean_;
  /// From the cheapest to the one that reaches farthest into the tails.
  Lazy<std::shared_ptr<const OutputLaw>> shared_law_;
  Lazy<std::shared_ptr<const OutputLaw>> tail_law_;
  Lazy<std::shared_ptr<const OutputLaw>> fine_law_;
  Lazy<std::shared_ptr<const Predictor>> predictor_;
  Lazy<double> model_variance_;
  Lazy<std::shared_ptr<const Support>> support_;
  Lazy<std::shared_ptr<const BorrowedLaw>> borrowed_;
  Lazy<std::shared_ptr<const Scatter>> scatter_;
  Lazy<IndexStatistics> input_indices_;
  Lazy<std::vector<Statistic>> shapley_effects_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/output.ipp>
#endif
