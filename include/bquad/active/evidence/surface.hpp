#pragma once

// The model of a log-likelihood about one peak. Its points are in the standard coordinates.

#include <bquad/active/evidence/survey.hpp>
#include <bquad/active/local_process.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <vector>

namespace bquad::detail {

/// A frame in which some axes have the scale of their uniform prior. A likelihood is often smoother
/// there than over normal scores, which stretch the last sliver before a bound without end.
struct Chart {
  Chart() = default;
  /// A turned chart has the frame's principal axes, so that a valley across many parameters has a
  /// lengthscale for its length. It is not turned unless two parameters are clearly correlated.
  Chart(Frame about, std::vector<Index> flat, bool turned = false);

  /// Agrees with the points to first order at the frame's mean.
  [[nodiscard]] Matrix flattened(Matrix points) const;
  [[nodiscard]] Matrix to_local(const Matrix& points) const;

  Frame frame;
  std::vector<Index> flat_axes;
  bool is_turned = false;
  /// From offsets to local coordinates.
  Matrix axes;
};

/// The log-likelihood is that of the frame's Gaussian, plus a process times a scale. The scale's
/// logarithm is linear, so one end of a peak may be far steeper than the other, as in a funnel.
class Surface {
 public:
  /// A thorough fit chooses the kernel and the chart too.
  void fit(const Survey& survey, const Frame& frame, const std::vector<Index>& rows,
           const Vector& noise_scales, bool thorough);

  /// Takes other values for the same points, with no search, unless they double its variance.
  void condition(const Matrix& points, const Vector& values, const Vector& noise_scales);

  [[nodiscard]] const Chart& chart() const { return chart_; }
  [[nodiscard]] bool is_tilted() const { return largest_magnitude(tilt_) > 0; }
  /// Over the chart's local coordinates.
  [[nodiscard]] const LocalProcess& process() const { return process_; }

  [[nodiscard]] Vector gaussian_at(const Matrix& points) const;
  [[nodiscard]] Vector scales_at(const Matrix& points) const;
  /// By how much the log-likelihood is expected to exceed the Gaussian's.
  [[nodiscard]] Vector excess_at(const Matrix& points) const;
  [[nodiscard]] Vector sd_at(const Matrix& points) const;
  /// Of the log-likelihoods, once those at `pending` are known.
  [[nodiscard]] Matrix covariance(const Matrix& points, const Matrix& pending) const;

 private:
  [[nodiscard]] LocalRows local_rows(const Matrix& points, const Vector& values,
                                     const Vector& noise_scales);
  /// Adds to the tilt a slope over the local coordinates.
  void tilt_by(const Vector& slope) { tilt_ += Vector(times(chart_.axes, slope)); }
  [[nodiscard]] Vector guessed_slope(const Survey& survey) const;
  [[nodiscard]] Vector likelier_slope() const;

  Chart chart_;
  LocalProcess process_;
  Vector tilt_;  // the gradient of the scale's logarithm
  double offset_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/surface.ipp>
#endif
