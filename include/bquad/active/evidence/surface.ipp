#pragma once

#include <algorithm>
#include <bquad/active/evidence/surface.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cmath>

namespace bquad::detail {

inline bool has_clear_correlation(const Matrix& covariance) {
  for (Index i = 0; i < covariance.rows(); ++i) {
    for (Index j = 0; j < i; ++j) {
      if (square(covariance(i, j)) >
          square(evidence::least_correlation) * covariance(i, i) * covariance(j, j)) {
        return true;
      }
    }
  }
  return false;
}

BQUAD_INLINE Chart::Chart(Frame about, std::vector<Index> flat, bool turned)
    : frame(std::move(about)),
      flat_axes(std::move(flat)),
      is_turned(turned && has_clear_correlation(frame.covariance())) {
  const Matrix root = frame.root();
  axes = is_turned ? symmetric_eigensystem(transpose_times(root, root)).vectors
                   : Matrix::Identity(root.rows(), root.rows());
  solve_triangular(root, As::transposed, axes);
}

BQUAD_INLINE Matrix Chart::flattened(Matrix points) const {
  for (const Index axis : flat_axes) {
    const double pivot = std::clamp(frame.mean[axis], -5.0, 5.0);
    const double level = normal_cdf(pivot);
    const double slope = normal_density(pivot);
    for (double& value : points.col(axis)) {
      value = pivot + (normal_cdf(value) - level) / slope;
    }
  }
  return points;
}

BQUAD_INLINE Matrix Chart::to_local(const Matrix& points) const {
  return times(centred(flattened(points), frame.mean), axes);
}

inline Vector surface_scales(const Vector& logs) {
  return entrywise(logs, [](double log) { return std::exp(std::clamp(log, -10.0, 10.0)); });
}

BQUAD_INLINE Vector Surface::gaussian_at(const Matrix& points) const {
  const Matrix flat = chart_.flattened(points);
  return shifted(0.5 * Vector(squared_lengths(flat) - chart_.frame.squared_radii(flat)), offset_);
}

BQUAD_INLINE Vector Surface::scales_at(const Matrix& points) const {
  return !is_tilted()
             ? Vector::Ones(points.rows())
             : surface_scales(times(centred(chart_.flattened(points), chart_.frame.mean), tilt_));
}

BQUAD_INLINE Vector Surface::excess_at(const Matrix& points) const {
  return products_of(process_.mean_at(chart_.to_local(points)), scales_at(points));
}

BQUAD_INLINE Vector Surface::sd_at(const Matrix& points) const {
  return products_of(process_.sd_at(chart_.to_local(points)), scales_at(points));
}

BQUAD_INLINE Matrix Surface::covariance(const Matrix& points, const Matrix& pending) const {
  LocalProcess process = process_;
  process.expect(chart_.to_local(pending));
  const Vector scales = scales_at(points);
  return scaled_columns(scaled_rows(process.covariance(chart_.to_local(points)), scales), scales);
}

BQUAD_INLINE LocalRows Surface::local_rows(const Matrix& points, const Vector& values,
                                           const Vector& noise_scales) {
  const Vector trust =
      entrywise(noise_scales, [](double scale) { return 1 / (1 + square(scale)); });
  const Vector excess = values - gaussian_at(points);
  const double rise = excess.dot(trust) / trust.sum();
  offset_ += rise;
  const Vector scales = scales_at(points);
  return {chart_.to_local(points), quotients_of(shifted(excess, -rise), scales),
          quotients_of(noise_scales, scales)};
}

BQUAD_INLINE void Surface::condition(const Matrix& points, const Vector& values,
                                     const Vector& noise_scales) {
  Surface other = *this;
  other.process_ =
      LocalProcess(other.local_rows(points, values, noise_scales), process_.shape(), 0);
  if (other.process_.noise_variance() < 2 * process_.noise_variance()) {
    *this = std::move(other);
  }
}

BQUAD_INLINE Vector Surface::guessed_slope(const Survey& survey) const {
  // A regression of how much deeper than the Gaussian each row within ten sds is.
  const Matrix local = chart_.to_local(survey.points);
  const Vector halves = squared_lengths(local) / 2;
  const Vector depths = shifted(-survey.heights, survey.heights.maxCoeff());
  const std::vector<Index> rows = rows_where(
      survey.size(), [&](Index row) { return is_finite(depths[row]) && halves[row] < 50; });
  const Matrix terms = tabulate(std::ssize(rows), local.cols() + 1, [&](Index i, Index axis) {
    return axis < local.cols() ? local(rows[i], axis) : 1;
  });
  Matrix normal = transpose_times(terms, terms);
  add_to_diagonal(normal, 1);
  const Vector logs = logarithms_of(quotients_of(shifted(depths, 2), shifted(halves, 2)));
  const Vector fitted =
      CholeskyFactor(normal).solve(transpose_times(terms, select_rows(logs, rows)));
  return fitted.head(local.cols());
}

BQUAD_INLINE Vector Surface::likelier_slope() const {
  const LocalRows& rows = process_.rows();
  const Index dimension = rows.x.cols();
  const auto loss = [&](const Vector& change) {
    const Vector logs = times(rows.x, change);
    return process_.misfit_of(quotients_of(rows.y, surface_scales(logs))) + logs.sum();
  };
  const Objective objective = [&](const Vector& change, Vector* gradient) {
    const double here = loss(change);
    if (gradient != nullptr) {
      *gradient = tabulate(dimension, [&](Index axis) {
        Vector moved = change;
        moved[axis] += evidence::tilt_step;
        return (loss(moved) - here) / evidence::tilt_step;
      });
    }
    return here;
  };
  const Vector none = Vector::Zero(dimension);
  const Minimum found =
      minimise(objective, {shifted(none, -1), shifted(none, 1)}, none, Bfgs{5}, 0.2);
  return found.loss < loss(none) - static_cast<double>(dimension) ? found.point : none;
}

BQUAD_INLINE void Surface::fit(const Survey& survey, const Frame& frame,
                               const std::vector<Index>& rows, const Vector& noise_scales,
                               bool thorough) {
  using Kernel = LocalShape::Kernel;
  using evidence::full_steps, evidence::further_steps;
  const Matrix points = select_rows(survey.points, rows);
  const Vector values = select_rows(survey.log_likelihoods, rows);
  const auto loss = [&](const Surface& surface) {
    const double cost = (surface.is_tilted() ? evidence::tilt_cost : 0) +
                        (surface.chart_.is_turned ? evidence::turn_cost : 0);
    return surface.process_.loss() + logarithms_of(surface.scales_at(points)).sum() +
           cost * static_cast<double>(rows.size());
  };
  const auto keep_if_likelier = [&](Surface other, const LocalShape& shape, Index steps) {
    other.process_ = LocalProcess(other.local_rows(points, values, noise_scales), shape, steps);
    const bool likelier = loss(other) < loss(*this);
    if (likelier) {
      *this = std::move(other);
    }
    return likelier;
  };
  const auto untilted = [&](const std::vector<Index>& flat_axes) {
    Surface other = *this;
    other.chart_ = {frame, flat_axes, chart_.is_turned};
    other.tilt_.setZero(survey.dimension());
    return other;
  };
  if (tilt_.size() == 0) {
    *this = untilted(survey.flat_axes);
  }
  chart_ = {frame, chart_.flat_axes, chart_.is_turned};
  const LocalShape earlier = process_.shape();
  const auto start_for = [&](Kernel kernel) {
    return kernel == earlier.kernel ? earlier : LocalShape{kernel};
  };
  process_ = LocalProcess(local_rows(points, values, noise_scales),
                          thorough ? start_for(Kernel::rbf) : earlier,
                          thorough ? full_steps : further_steps);
  if (thorough) {
    keep_if_likelier(*this, start_for(Kernel::matern52), full_steps);
  }
  if (thorough && is_tilted()) {
    keep_if_likelier(untilted(chart_.flat_axes), {Kernel::rbf}, full_steps);
  }
  if (thorough && !survey.flat_axes.empty()) {
    keep_if_likelier(untilted(chart_.flat_axes.empty() ? survey.flat_axes : std::vector<Index>()),
                     {Kernel::rbf}, full_steps);
  }
  if (thorough) {
    Surface other = *this;
    other.chart_ = {frame, chart_.flat_axes, !chart_.is_turned};
    if (other.chart_.is_turned != chart_.is_turned) {
      keep_if_likelier(other, {process_.shape().kernel}, full_steps);
    }
  }
  // No small tilt helps a funnel, so the first is a leap.
  if (thorough && values.size() > 2 * quadratic_terms(survey.dimension()) + 20) {
    Surface other = untilted(survey.flat_axes);
    if (const Vector slope = other.guessed_slope(survey); slope.norm() > 0.4) {
      other.tilt_by(slope);
      other.process_ =
          LocalProcess(other.local_rows(points, values, noise_scales), {Kernel::rbf}, full_steps);
      other.tilt_by(other.likelier_slope());
      keep_if_likelier(other, other.process_.shape(), 2 * further_steps);
    }
  }
  for (int round = 0; round < (thorough ? 4 : 1) && is_tilted(); ++round) {
    Surface other = *this;
    other.tilt_by(likelier_slope());
    if (other.tilt_ == tilt_ || !keep_if_likelier(other, other.process_.shape(), further_steps)) {
      break;
    }
  }
}

}  // namespace bquad::detail
