#pragma once

// The integral of exp(h), where h is a Gaussian process fitted to the logarithms of the values.
// It has no closed form, so the posterior mean is integrated on Sobol points, which costs no
// evaluation of the user's function, and the variance is taken to first order in h.

#include <bquad/models/exact_gp.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/operators/lattice.hpp>
#include <bquad/operators/point_sums.hpp>

namespace bquad::detail {

/// Points whose weights integrate against the measure, for any size and replicate number.
using PointSource = std::function<WeightedPoints(Index size, Index replicate)>;

/// A function near exp(h) whose integral is known, which takes most of the sampling error away.
struct ControlVariate {
  std::function<Vector(const Points&)> at;
  double integral = 0;
  double error = 0;
};

/// The variances are relative to the square of the integral.
struct ExponentiatedIntegral {
  double integral = 0;
  double model_variance = 0;
  double residual_variance = 0;
  double numerical_variance = 0;
  /// The relative error if the leave-one-out residuals all erred the same way.
  double aligned_error = 0;
  /// The share of the measure that carries the integral, as an effective sample size over its size.
  double evenness = 1;

  [[nodiscard]] double statistical_variance() const {
    return std::max(model_variance, residual_variance);
  }
};

class Exponentiated {
 public:
  static constexpr Index replicates = 8;

  /// The integrand is exp(h - log_unit), so that a caller can keep it within the range of double.
  Exponentiated(const ExactGp& gp, double log_unit, PointSource source)
      : gp_(gp), log_unit_(log_unit), source_(std::move(source)) {}

  /// The measure times exp(h), normalised.
  [[nodiscard]] WeightedPoints tilted_points() const {
    WeightedPoints set = source_(2048, replicates);
    set.weights = set.weights.cwiseProduct(exponentiate(gp_.mean_at(set.points)));
    set.weights /= std::max(set.weights.sum(), 1e-300);
    return set;
  }

  /// The product of exp(h)'s sections through its highest observed point, which is exp(h) itself if
  /// h is additive. Each section is interpolated on a lattice, whose masses integrate it exactly.
  [[nodiscard]] ControlVariate product_control(const AnyMeasure& measure) const {
    Index highest = 0;
    gp_.data().y.maxCoeff(&highest);
    const Matrix anchor = gp_.data().x.row(highest);
    const double peak = exponentiate(gp_.mean_at(anchor))[0];
    std::vector<std::pair<Lattice, GridValues>> sections;
    double integral = peak;
    for (Index axis = 0; axis < measure.dimension; ++axis) {
      const AnyMeasure line = axis_measure(measure, axis);
      const Lattice lattice = covering_box(line, 1e-12).with_cells({512});
      Matrix points = anchor.replicate(lattice.nodes()[0], 1);
      points.col(axis) = lattice.node_offsets().array() + lattice.origin[0];
      sections.emplace_back(lattice,
                            GridValues{lattice.nodes(), exponentiate(gp_.mean_at(points)) / peak});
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

  /// Takes more points, up to `most_points`, while their error matters.
  [[nodiscard]] ExponentiatedIntegral integrate(Index most_points,
                                                std::vector<ControlVariate> controls) const {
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

 private:
  [[nodiscard]] Vector exponentiate(const Vector& standard) const {
    Vector values = (gp_.data().scale * standard).array() + (gp_.data().offset - log_unit_);
    for (double& value : values) {
      value = std::exp(std::min(value, 300.0));
    }
    return values;
  }

  /// To first order, the relative error is the integral of h's error under the measure tilted by
  /// exp(h). Returns the second-order term: the mean of a lognormal is above its median.
  double linearise(ExponentiatedIntegral& result) const {
    const double variance_unit = square(gp_.data().scale);
    const WeightedPoints set = tilted_points();
    const Prediction prediction = gp_.predict(set.points);
    const IntegralPosterior tilted = gp_.integral(
        {kernel_times(gp_.kernel(), gp_.data().x, set.points, set.weights),
         Vector::Constant(1, kernel_quadratic_form(gp_.kernel(), set.points, set.weights)),
         Vector::Ones(1)});
    result.evenness =
        1 / std::max(static_cast<double>(set.weights.size()) * set.weights.squaredNorm(), 1.0);
    const double bias = variance_unit * set.weights.dot(prediction.sd.cwiseAbs2()) / 2;
    const double noise_bias = variance_unit * gp_.amplitude() * gp_.settings().noise.mean() / 2;
    result.model_variance = variance_unit * std::max(tilted.model_variance, 0.0) + square(bias);
    // The residual rule takes errors as independent, but on well-spread points they partly cancel.
    // The model says by how much, and is believed as far as no small region carries the integral.
    const double if_independent = tilted.weights.cwiseProduct(gp_.leave_one_out().sd).squaredNorm();
    const double cancellation = std::pow(
        std::clamp(tilted.model_variance / if_independent, 0.2, 1.0), std::pow(result.evenness, 4));
    result.residual_variance =
        variance_unit * cancellation * tilted.residual_variance + square(bias);
    result.aligned_error =
        gp_.data().scale *
        tilted.weights.cwiseProduct(gp_.data().y - gp_.leave_one_out().mean).lpNorm<1>();
    return std::min(bias + noise_bias, 10.0);
  }

  /// Uses whichever control leaves the least variance.
  void sample(Index size, const std::vector<ControlVariate>& controls,
              ExponentiatedIntegral& result) const {
    Matrix estimates(replicates, std::ssize(controls));
    for (Index r = 0; r < replicates; ++r) {
      const WeightedPoints set = source_(size, r);
      const Vector values = exponentiate(gp_.mean_at(set.points));
      for (Index c = 0; c < estimates.cols(); ++c) {
        estimates(r, c) =
            controls[c].integral + set.weights.dot(values - controls[c].at(set.points));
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

  const ExactGp& gp_;
  double log_unit_;
  PointSource source_;
};

}  // namespace bquad::detail
