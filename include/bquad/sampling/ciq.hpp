#pragma once

// Contour integral quadrature. With P = I + L L'/s2 and H = eta I + P^-1/2 (K - L L') P^-1/2 / s2,
// a draw is sqrt(s2) P^1/2 (H^1/2 u + sqrt(1 - eta) xi). Plain CIQ is the case of rank 0. The noise
// xi hides an error in H^1/2 u below TV sqrt(2 pi (1 - eta)).

#include <bquad/sampling/draw.hpp>
#include <bquad/sampling/lemmas.hpp>
#include <optional>
#include <vector>

namespace bquad {

/// Whatever is fixed here overrides the certificate; the draw then reports the bound it did reach.
struct CiqOptions {
  std::optional<Index> quadrature_points{};
  std::optional<Index> iterations{};
  /// Of the products with K.
  Execution execution{};
};

struct PreconditionedCiqOptions {
  std::optional<Index> quadrature_points{};
  std::optional<Index> iterations{};
  std::optional<Index> rank{};
  /// Of the products with K. A draw that the preconditioner alone certifies needs none.
  Execution execution{};
};

/// Takes the covariance's root by a contour integral and Lanczos, until the certificate holds.
class Ciq {
 public:
  Ciq() = default;
  explicit Ciq(const CiqOptions& options) : options_(options) {}

  template <class K>
  static constexpr void check() {}

  [[nodiscard]] std::vector<Draw> draws(const detail::SamplingTask& task) const;

 private:
  CiqOptions options_;
};

/// CIQ on what a low-rank factor leaves out. For a smooth kernel the factor alone is often enough.
class PreconditionedCiq {
 public:
  PreconditionedCiq() = default;
  explicit PreconditionedCiq(const PreconditionedCiqOptions& options) : options_(options) {}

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
