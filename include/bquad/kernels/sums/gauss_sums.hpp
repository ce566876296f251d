#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

/// Adds scale sum_j weights_j exp(-|a_i - b_j|^2/2), in lengthscales, to out_i. It expands the
/// square about the centre of `a`, for a third of the work on each axis. That loses digits unless
/// `a` lies within a few lengthscales, so otherwise it does nothing and returns false.
bool add_nearby_gaussians(const Points& a, const Points& b, const Vector& lengthscales,
                          double scale, const double* weights, double* out);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/kernels/sums/gauss_sums.ipp>
#endif
