#pragma once

// The search for hyperparameters, for any likelihood.

#include <bquad/models/training/search_space.hpp>
#include <vector>

namespace bquad::detail {

/// The first stage of a fit sees at most this many points, and each later stage twice as many.
inline constexpr Index first_stage_size = 256;

Index next_stage_size(Index size, Index total);

/// Whether a subset looked so noisy that more points may show structure that it did not.
bool may_hide_structure(const Hyperparameters& found);

/// Starts for a kernel of another smoothness, from the fit of one with the same parameters. A
/// rougher one wants lengthscales that are longer, by about `stretch`.
std::vector<Hyperparameters> hints_from(const Hyperparameters& found, const AnyKernel& kernel,
                                        double stretch);

struct Search {
  const Likelihood& likelihood;
  const Vector& spreads;
  const FitOptions& options;
  /// A gain in the loss that is not worth a step, if it is more than the usual one.
  double least_gain = 0;

  /// Descends from the best of `hints` and, if `explore`, of starts scaled to the data. A start
  /// whose loss cannot be computed is passed over.
  [[nodiscard]] Hyperparameters descend(const AnyKernel& kernel, const Observations& data,
                                        const std::vector<Hyperparameters>& hints,
                                        bool explore) const;

  /// Goes on from the fit to a subset, which leaves little to gain. `explore` also tries starts
  /// that are finer than the subset could show.
  [[nodiscard]] Hyperparameters carry_on(const Hyperparameters& found, const Observations& data,
                                         bool explore) const;

  /// Small subsets first, so that few steps are taken on all of the data.
  [[nodiscard]] Hyperparameters run(const AnyKernel& kernel, const Observations& data,
                                    Index first_size = first_stage_size / 2) const;

  static std::vector<double> start_log_nuggets(const Observations& data);
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/training/fitting.ipp>
#endif
