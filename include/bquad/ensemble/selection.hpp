#pragma once

// The kernels that the default model tries, and the order in which it tries them.

#include <bquad/ensemble/input_map.hpp>
#include <bquad/models/fitting.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// Kernels of one form, from smooth to rough.
using KernelFamily = std::vector<AnyKernel>;

KernelFamily radial_family(Index dimension);

KernelFamily anova_family(Index dimension);

/// The observations, after some map of the inputs.
struct View {
  Observations data;
  Vector spreads;
  /// What a fixed lengthscale is divided by; empty for the user's own inputs.
  Vector units{};
  std::vector<Index> categorical_axes{};
};

/// `data` have been through the map.
std::shared_ptr<const View> view_of(Observations data, const InputMap& map);

struct Candidate {
  std::shared_ptr<const View> view;
  Hyperparameters found;
};

/// Fits candidates to a subset, and then the best few to more and more of the data.
class Selection {
 public:
  Selection(const FitOptions& options, Index size, Likelihood likelihood = exact_likelihood);

  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }
  [[nodiscard]] double best_loss() const;

  /// Goes through the family while a rougher kernel might yet do well, and returns the first's
  /// loss. It gives up at once if that is above `limit`.
  double fit_family(const std::shared_ptr<const View>& view, const KernelFamily& family,
                    double limit = infinity);

  /// Afterwards, every loss is that of all the data.
  void scale_up(std::size_t survivors);

 private:
  [[nodiscard]] FitOptions options_for(const View& view) const;

  /// The fit of the next smoother kernel, or for the smoothest the lengthscales of the best fit in
  /// the same view.
  [[nodiscard]] std::vector<Hyperparameters> hints_for(
      const AnyKernel& kernel, const View& view, const std::vector<Hyperparameters>& fits) const;

  void add(const Candidate& candidate);

  Likelihood likelihood_;
  const FitOptions& options_;
  Index size_;
  Index stage_size_;
  std::vector<Candidate> candidates_;  // the best first
};

/// The single most likely radial kernel, in the user's coordinates.
Hyperparameters most_likely_kernel(const Observations& all, const AnyMeasure& measure,
                                   const Vector& spreads, const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/selection.ipp>
#endif
