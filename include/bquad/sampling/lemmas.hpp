#pragma once

// The bounds of Stephenson, Allison and Pyzer-Knapp, "Provably Reliable Large-Scale Sampling from
// Gaussian Processes". Counts are doubles because they can pass any integer type.

#include <bquad/core/types.hpp>

namespace bquad {
namespace lemma {

/// The share of the noise that CIQ folds into the matrix whose root it takes.
inline constexpr double noise_share = 0.8;

struct Setting {
  Index n = 0;
  double noise_variance = 0;
  double total_variation = 0.01;
  double kernel_variance = 1;
};

/// A guarantee: laws this close are epsilon-indistinguishable, for the epsilon returned. No test
/// that tells them apart errs less often than 1/2 - epsilon.
double indistinguishability(double total_variation);

/// A guarantee, which fails with at most the given probability: enough features D for `Rff`.
double rff_features(const Setting& setting, double failure_probability = 0.01);

/// An estimate of the quadrature points Q. It can fall short, so `Ciq` confirms it by a scan.
double quadrature_points(const Setting& setting);

/// A guarantee in exact arithmetic, for MINRES: enough iterations J. Far fewer are usually needed.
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
