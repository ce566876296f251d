#pragma once

// The runs of a log-likelihood, as heights of the posterior over the standard coordinates u. The
// height is ln(likelihood x weight) - |u|^2/2, so the evidence is the integral of its exponential
// against du/(2 pi)^(d/2).

#include <bquad/active/evidence/constants.hpp>
#include <bquad/active/standard_measure.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

struct Survey {
  explicit Survey(std::shared_ptr<const StandardMeasure> measure);

  /// Takes rows in the user's coordinates.
  void add(const Matrix& x, const Vector& values);

  [[nodiscard]] Index size() const { return heights.size(); }
  [[nodiscard]] Index dimension() const { return points.cols(); }
  [[nodiscard]] Vector point(Index row) const { return copy_of_row(points, row); }
  [[nodiscard]] bool has_heights() const { return size() > 0 && is_finite(heights.maxCoeff()); }

  [[nodiscard]] std::vector<Index> rows_above(double height) const;

  std::shared_ptr<const StandardMeasure> prior;
  /// Those on which the prior is uniform.
  std::vector<Index> flat_axes;
  Matrix points;
  Vector log_likelihoods;
  /// Minus infinity where the likelihood is zero, a sentinel, or on the floor.
  Vector heights;
  /// A least log-likelihood that many points share. It is integrated exactly, and the peaks stand
  /// on it.
  double floor = -infinity;

 private:
  void mark_shared_values();

  Vector prior_heights_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/survey.ipp>
#endif
