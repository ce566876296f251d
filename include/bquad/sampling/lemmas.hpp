#pragma once

// The bounds of Stephenson, Allison and Pyzer-Knapp, "Provably Reliable Large-Scale Sampling from
// Gaussian Processes". Counts are doubles because they can pass any integer type.

#include <bquad/core/types.hpp>

namespace bquad {
namespace lemma {

/// The share of the noise variance that `Ciq` adds to the matrix whose root it takes. The rest is
/// added afterwards, and masks the error in that root.
inline constexpr double noise_share = 0.8;

/// The sampling problem that a bound is for. The functions below throw `std::invalid_argument` if a
/// field is out of range.
struct Setting {
  /// The number of points; it must be set.
  Index n = 0;
  /// It must be set, and positive.
  double noise_variance = 0;
  /// The distance allowed from the exact distribution, between 0 and 1.
  double total_variation = 0.01;
  /// The signal variance k(x, x).
  double kernel_variance = 1;
};

/// A guarantee: distributions this close are epsilon-indistinguishable, for the epsilon returned,
/// which is half the distance. No test that tells them apart errs less often than 1/2 - epsilon.
double indistinguishability(double total_variation);

/// A guarantee, which fails with at most the given probability: enough features D for `Rff`.
double rff_features(const Setting& setting, double failure_probability = 0.01);

/// An estimate of the nodes Q that the contour integral needs. It can fall short, so `Ciq` checks
/// the error of its own rule numerically.
double quadrature_points(const Setting& setting);

/// A guarantee in exact arithmetic, for the MINRES solver: enough iterations J for `Ciq`. Far fewer
/// are usually needed.
double ciq_iterations(const Setting& setting);

/// An estimate of J with a preconditioner of rank k, from eigenvalue k + 1 of the Gram matrix. The
/// lemma leaves `constant` open.
double preconditioned_ciq_iterations(const Setting& setting, double next_eigenvalue,
                                     double constant = 0);

}  // namespace lemma
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/lemmas.ipp>
#endif
