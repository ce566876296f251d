#pragma once

// Where a function passes from one regime to another: a Gaussian process classifier with a probit
// likelihood, by expectation propagation (Rasmussen and Williams, section 3.6).

#include <bquad/ensemble/search/selection.hpp>
#include <bquad/models/exact_process.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

/// A run is in the upper regime if a latent process, plus white noise, is positive there.
/// Expectation propagation puts a Gaussian site in the place of each row's label.
struct Boundary {
  AnyKernel kernel;
  /// The sd of that noise, which is tiny unless chance has a part in the regime.
  double noise = 0;
  /// The rows whose sites say anything, which are those near the boundary.
  std::vector<Index> rows{};
  Vector site_means{};
  Vector site_variances{};

  /// `x` are all the rows.
  [[nodiscard]] std::shared_ptr<const ExactProcess> latent(const Matrix& x) const;

  /// The latent process at each of those, from the others.
  [[nodiscard]] Prediction cavities(const ExactProcess& process, const Matrix& x) const;

  /// Of the upper regime, where the latent process is so predicted.
  [[nodiscard]] Vector chances(const Prediction& prediction) const;
};

/// The one that best predicts held-out labels. Those are the view's values: 1 or -1.
std::optional<Boundary> find_boundary(const std::shared_ptr<const View>& labels,
                                      const FitOptions& options);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/regimes/boundary.ipp>
#endif
