#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/ensemble/members/warp.hpp>
#include <vector>

namespace bquad::detail {

/// The likelihood of ln(sign y - lowest + gap), with the sign and the gap chosen anew for each
/// kernel. The gap is learned, and not taken from where y is 0, so that shifting or rescaling the
/// values changes nothing. A wide gap gives back the plain model.
class ShiftedLogarithm {
 public:
  /// Takes values to their residuals, scaled so that the squared norm is the misfit.
  using Whiten = Closure<Vector(const Vector&)>;

  explicit ShiftedLogarithm(const Observations& data, Execution execution = {});

  [[nodiscard]] bool applies() const { return !sides_.empty(); }

  /// The best for the last kernel or trend.
  [[nodiscard]] const Warp& warp() const { return best_; }

  /// Comparable with the plain model's. The warp is at its best, so it adds nothing to the
  /// gradient.
  double loss(const AnyKernel& kernel, double log_nugget, const Observations& data,
              Vector* gradient);

  /// Gauss-Newton from the last warp, after a coarse scan if asked. Returns the whitened residual.
  /// Any gradients have been stacked.
  Vector descend(const Observations& data, const Whiten& whiten, bool scan);

 private:
  /// Times the geometric mean, which takes the place of the Jacobian.
  static Vector warped(const Warp& warp, const Observations& data);

  /// The derivative of that in the logarithm of the gap.
  static Vector slope(const Warp& warp, const Observations& data);

  Execution execution_;
  std::vector<Warp> sides_;
  Warp best_;
};

/// The logarithm of the distance from a plateau at the lowest or the highest value.
Warp logarithm_of_heights(double level, const Observations& data);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/search/shifted_logarithm.ipp>
#endif
