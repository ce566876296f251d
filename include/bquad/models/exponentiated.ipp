#pragma once

#include <algorithm>
#include <bquad/models/exponentiated.hpp>
#include <bquad/numerics/grid.hpp>
#include <bquad/operators/lattice.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE double ExponentiatedIntegral::statistical_variance() const {
  return std::max(model_variance, residual_variance);
}

BQUAD_INLINE WeightedPoints Exponentiated::tilted_points() const {
  WeightedPoints set = source_(2048, replicates);
  set.weights = set.weights.cwiseProduct(exponentiate(process_.mean_at(set.points)));
  set.weights /= std::max(set.weights.sum(), 1e-300);
  return set;
}

BQUAD_INLINE ControlVariate Exponentiated::product_control(const AnyMeasure& measure) const {
  Index highest = 0;
  process_.data().y.maxCoeff(&highest);
  const Matrix anchor = process_.data().x.row(highest);
  const double peak = exponentiate(process_.mean_at(anchor))[0];
  std::vector<std::pair<Lattice, GridValues>> sections;
  double integral = peak;
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    const AnyMeasure line = axis_measure(measure, axis);
    const Lattice lattice = covering_box(line, 1e-12).with_cells({512});
    Matrix points = anchor.replicate(lattice.nodes()[0], 1);
    points.col(axis) = lattice.node_offsets().array() + lattice.origin[0];
    sections.emplace_back(
        lattice, GridValues{lattice.nodes(), exponentiate(process_.mean_at(points)) / peak});
    integral *= lattice_masses(line, lattice).dot(sections.back().second.values);
  }
  const auto at = [sections, peak](const Points& x) {
    Vector values = Vector::Constant(x.rows(), peak);
    for (Index axis = 0; axis < x.cols(); ++axis) {
      const auto& [lattice, section] = sections[axis];
      values.array() *=
          interpolate<Lagrange>(
              section,
              lattice.positions(x.col(axis)).cwiseMax(0).cwiseMin(section.values.size() - 1))
              .array();
    }
    return values;
  };
  return {at, integral, 1e-10 * integral};
}

BQUAD_INLINE ExponentiatedIntegral
Exponentiated::integrate(Index most_points, std::vector<ControlVariate> controls) const {
  controls.push_back({[](const Points& x) -> Vector { return Vector::Zero(x.rows()); }});
  ExponentiatedIntegral result;
  const double log_bias = linearise(result);
  for (Index size = 1024;; size *= 4) {
    sample(size, controls, result);
    if (result.numerical_variance < 0.05 * result.statistical_variance() ||
        4 * size * replicates > most_points) {
      break;
    }
  }
  result.integral *= std::exp(log_bias);
  return result;
}

BQUAD_INLINE Vector Exponentiated::exponentiate(const Vector& standard) const {
  Vector values = (process_.data().scale * standard).array() + (process_.data().offset - log_unit_);
  for (double& value : values) {
    value = std::exp(std::min(value, greatest_exponent));
  }
  return values;
}

BQUAD_INLINE double Exponentiated::linearise(ExponentiatedIntegral& result) const {
  const double variance_unit = square(process_.data().scale);
  const WeightedPoints set = tilted_points();
  const Prediction prediction = process_.predict(set.points);
  const IntegralPosterior tilted = process_.weighted_sum(set);
  const Prediction held_out = process_.leave_one_out();
  result.weights = process_.data().scale * tilted.weights;
  result.evenness =
      1 / std::max(static_cast<double>(set.weights.size()) * set.weights.squaredNorm(), 1.0);
  const double bias = variance_unit * set.weights.dot(prediction.sd.cwiseAbs2()) / 2;
  const double noise_bias = variance_unit * process_.summary().fit.noise_variance / 2;
  result.model_variance = variance_unit * std::max(tilted.model_variance, 0.0) + square(bias);
  // The residual rule takes errors as independent, but on well-spread points they partly cancel.
  // The model says by how much, and is believed as far as no small region carries the integral.
  const Vector weights = tilted.weights.head(held_out.sd.size());
  const double if_independent = weights.cwiseProduct(held_out.sd).squaredNorm();
  const double cancellation = std::pow(std::clamp(tilted.model_variance / if_independent, 0.2, 1.0),
                                       std::pow(result.evenness, 4));
  result.residual_variance = variance_unit * cancellation * tilted.residual_variance + square(bias);
  result.aligned_error =
      process_.data().scale * weights.cwiseProduct(process_.data().y - held_out.mean).lpNorm<1>();
  return std::min(bias + noise_bias, 10.0);
}

BQUAD_INLINE void Exponentiated::sample(Index size, const std::vector<ControlVariate>& controls,
                                        ExponentiatedIntegral& result) const {
  Matrix estimates(replicates, std::ssize(controls));
  for (Index r = 0; r < replicates; ++r) {
    const WeightedPoints set = source_(size, r);
    const Vector values = exponentiate(process_.mean_at(set.points));
    for (Index c = 0; c < estimates.cols(); ++c) {
      estimates(r, c) = controls[c].integral + set.weights.dot(values - controls[c].at(set.points));
    }
  }
  double least = infinity;
  result.numerical_variance = infinity;
  for (Index c = 0; c < estimates.cols(); ++c) {
    const double mean = estimates.col(c).mean();
    const double variance =
        (estimates.col(c).array() - mean).square().sum() * replicate_spread_weight(replicates) +
        square(controls[c].error);
    if (mean > 1e-150 && variance < least) {
      least = variance;
      result.integral = mean;
      result.numerical_variance = variance / square(mean);
    }
  }
}

}  // namespace bquad::detail
