#pragma once

#include <bquad/models/observations.hpp>
#include <functional>
#include <vector>

namespace bquad::detail {

/// The likelihood of ln(sign y - lowest + gap), with the sign and the gap chosen anew for each
/// kernel. The gap is learned, and not taken from where y is 0, so that shifting or rescaling the
/// values changes nothing. A wide gap gives back the plain model.
class ShiftedLogarithm {
 public:
  explicit ShiftedLogarithm(const Observations& data);

  [[nodiscard]] bool applies() const { return !sides_.empty(); }
  [[nodiscard]] double sign() const { return best_.sign; }

  /// Of the last call's warp: sign y, uncentred, less this, is what has the logarithm.
  [[nodiscard]] double origin() const;
  [[nodiscard]] Vector logarithms(const Observations& data) const;

  /// Comparable with the plain model's. The warp is at its best, so it adds nothing to the
  /// gradient.
  double loss(const AnyKernel& kernel, double log_nugget, const Observations& data,
              Vector* gradient);

 private:
  static constexpr double narrowest = -28;
  static constexpr double widest = 5;
  using Whiten = std::function<Vector(const Vector&)>;

  struct Warp {
    double sign = 1;
    double lowest = 0;
    double log_gap = 0;
  };

  static Vector logarithms_of(const Vector& values);

  static Vector heights(const Warp& warp, const Observations& data);

  /// Times the geometric mean, which takes the place of the Jacobian.
  static Vector warped(const Warp& warp, const Observations& data);

  /// The derivative of that in the logarithm of the gap.
  static Vector slope(const Warp& warp, const Observations& data);

  /// Gauss-Newton from the last warp, after a coarse scan if asked. Returns the whitened residual.
  Vector descend(const Observations& data, const Whiten& whiten, bool scan);

  std::vector<Warp> sides_;
  Warp best_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/shifted_logarithm.ipp>
#endif
