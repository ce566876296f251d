#pragma once
#include <array>
#include <bquad/core/types.hpp>
namespace bquad::detail::tuning {
// The regimes.

/// The gap between them, in sds of the values. Among 30 normal values, one so wide comes by chance
/// about once in 20 tables, and then costs only time.
inline constexpr double least_regime_gap = 0.5;
/// The boundary's lengthscales are tried at these multiples of the inputs' spreads, from nearly a
/// plane to a closed curve, on so many rows.
inline constexpr std::array<double, 3> boundary_lengths{16, 5, 1.5};
inline constexpr Index boundary_rows = 256;
/// Its latent noise is tried at these shares of the latent process's variation.
inline constexpr std::array<double, 3> boundary_noises{0.003, 0.15, 0.5};
/// An input that seems idle keeps this share of the variation, since few rows lie near the
/// boundary.
inline constexpr double least_boundary_relevance = 0.05;
/// Expectation propagation halves its error in about each sweep.
inline constexpr Index boundary_sweeps = 12;
/// A site with less curvature adds less than this share to its cavity's precision, and is dropped.
inline constexpr double least_site_curvature = 3e-3;
}  // namespace bquad::detail::tuning
