#pragma once

// Contour integral quadrature. With P = I + L L'/s2 and H = eta I + P^-1/2 (K - L L') P^-1/2 / s2,
// a draw is sqrt(s2) P^1/2 (H^1/2 u + sqrt(1 - eta) xi). Plain CIQ is the case of rank 0. The noise
// xi hides an error in H^1/2 u below TV sqrt(2 pi (1 - eta)).

#include <bquad/sampling/lemmas.hpp>
#include <bquad/sampling/sample.hpp>
#include <optional>
#include <vector>

namespace bquad {

/// The options of `Ciq`. Unset, each count is chosen to meet `total_variation`. A count that you
/// fix is obeyed, and the draw reports the bound that it did reach.
struct CiqOptions {
  /// The nodes of the contour integral, from 1 to 1000.
  std::optional<Index> quadrature_points{};
  /// The Lanczos steps, each a product with the kernel matrix; at least 1.
  std::optional<Index> iterations{};
  /// Where the products with the kernel matrix run.
  Execution execution{};
};

/// The options of `PreconditionedCiq`. The first two are as in `CiqOptions`.
struct PreconditionedCiqOptions {
  std::optional<Index> quadrature_points{};
  std::optional<Index> iterations{};
  /// The most columns of the pivoted Cholesky factor, which holds n * rank doubles. Unset, it grows
  /// while that costs less than the Lanczos steps that it saves.
  std::optional<Index> rank{};
  /// Where the products with the kernel matrix run. If the factor alone meets `total_variation`,
  /// there are none.
  Execution execution{};
};

/// Contour integral quadrature: a sampler for any kernel that applies the square root of the
/// covariance by Lanczos iteration, until `total_variation` is met. A step costs n^2, and the
/// matrix need not be stored. Zero noise throws `std::invalid_argument`.
class Ciq {
 public:
  Ciq() = default;
  explicit Ciq(const CiqOptions& options) : options_(options) {}

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_values;

  /// These two are for the library's use; call `sample`.
  template <class K>
  static constexpr void check() {}

  [[nodiscard]] std::vector<Draw> draws(const detail::SamplingTask& task) const;

 private:
  CiqOptions options_;
};

/// `Ciq` on what a low-rank pivoted Cholesky factor leaves out, which takes fewer steps. For a
/// smooth kernel the factor alone is often enough.
class PreconditionedCiq {
 public:
  PreconditionedCiq() = default;
  explicit PreconditionedCiq(const PreconditionedCiqOptions& options) : options_(options) {}

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_values;

  /// These two are for the library's use; call `sample`.
  template <class K>
  static constexpr void check() {}

  [[nodiscard]] std::vector<Draw> draws(const detail::SamplingTask& task) const;

 private:
  PreconditionedCiqOptions options_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/ciq.ipp>
#endif
