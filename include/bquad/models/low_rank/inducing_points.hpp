#pragma once

// Choosing and training the inducing points of a Nystrom model.

#include <bquad/models/observations.hpp>

namespace bquad::detail {

/// Inducing points U that are numerically independent, with the factor L of K(U, U).
struct InducingSet {
  Matrix points;
  Matrix factor;

  /// K(x, U) L'^-1, on the calling thread.
  [[nodiscard]] Matrix features(const AnyKernel& kernel, const Points& x) const;
};

/// At most `count` rows of `pool`, by pivoted Cholesky, which passes over repeats.
InducingSet choose_inducing_points(const AnyKernel& kernel, const Matrix& pool, Index count,
                                   double resolution);

/// Titsias's bound, negated, with its gradient in the points: the low-rank loss, plus the variance
/// that the features miss over twice the noise. The noise is `data.noise`, at unit amplitude.
double variational_loss(const AnyKernel& kernel, const Observations& data, const Matrix& inducing,
                        const Vector& steps, Matrix* gradient);

/// Moves the points, within the data's box, to tighten the bound.
Matrix train_inducing_points(const AnyKernel& kernel, const Observations& data, const Matrix& start,
                             const Progress& progress);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/inducing_points.ipp>
#endif
