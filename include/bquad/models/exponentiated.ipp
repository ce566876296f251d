#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/models/exponentiated.hpp>
#include <bquad/numerics/categorical.hpp>
#include <bquad/numerics/grid.hpp>
#include <bquad/operators/grid/lattice.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Each replicate's estimate of an integral with one control, as its points grow.
class ControlledSums {
 public:
  explicit ControlledSums(ControlVariate control) : control_(std::move(control)) {}

  /// `weights` are for all of the replicate's points so far.
  void add(Index replicate, const Matrix& fresh, const Vector& values, const Vector& weights) {
    Vector& differences = differences_[replicate];
    differences = join(differences, values - control_.at(fresh));
    estimates_[replicate] = control_.integral + weights.dot(differences);
  }

  [[nodiscard]] double mean() const { return estimates_.mean(); }

  /// Infinite unless the estimate is positive.
  [[nodiscard]] double variance() const {
    const Vector gaps =
        tabulate(estimates_.size(), [&](Index r) { return estimates_[r] - mean(); });
    return mean() > 1e-150
               ? gaps.squaredNorm() * replicate_spread_weight(Exponentiated::replicates) +
                     square(control_.error)
               : infinity;
  }

 private:
  ControlVariate control_;
  std::vector<Vector> differences_ = std::vector<Vector>(Exponentiated::replicates);
  Vector estimates_ = Vector::Zero(Exponentiated::replicates);
};

BQUAD_INLINE double ExponentiatedIntegral::statistical_variance() const {
  return std::max(model_variance, residual_variance);
}

BQUAD_INLINE WeightedPoints Exponentiated::tilted_points() const {
  WeightedPoints set = source_(2048, replicates);
  set.weights = products_of(exponentiate(process_.mean_at(set.points)), set.weights);
  set.weights /= std::max(set.weights.sum(), 1e-300);
  return set;
}

BQUAD_INLINE ControlVariate Exponentiated::product_control(const AnyMeasure& measure) const {
  Index highest = 0;
  process_.data().y.maxCoeff(&highest);
  const Matrix anchor = select_rows(process_.data().x, {highest});
  const double peak = exponentiate(process_.mean_at(anchor))[0];
  std::vector<std::pair<Lattice, GridValues>> sections;
  double integral = peak;
  for (Index axis = 0; axis < measure.dimension; ++axis) {
    const AnyMeasure line = axis_measure(measure, axis);
    const Lattice lattice = covering_box(line, 1e-12).with_cells({512});
    const Matrix offsets = lattice.node_offsets();
    const Matrix points = tabulate(offsets.rows(), anchor.cols(), [&](Index row, Index column) {
      return column == axis ? offsets(row, 0) + lattice.origin[0] : anchor(0, column);
    });
    sections.emplace_back(
        lattice, GridValues{lattice.nodes(), exponentiate(process_.mean_at(points)) / peak});
    integral *= lattice_masses(line, lattice).dot(sections.back().second.values);
  }
  const auto at = [sections, peak](const Points& x) {
    Vector values = Vector::Constant(x.rows(), peak);
    for (Index axis = 0; axis < x.cols(); ++axis) {
      const auto& [lattice, section] = sections[axis];
      Matrix positions = lattice.positions(copy_of_column(x, axis));
      transform_entries(positions,
                        [last = static_cast<double>(section.values.size() - 1)](double position) {
                          return std::clamp(position, 0.0, last);
                        });
      multiply_entries(values.data(), interpolate<Lagrange>(section, positions).data(), x.rows());
    }
    return values;
  };
  return {at, integral, 1e-10 * integral};
}

BQUAD_INLINE ExponentiatedIntegral
Exponentiated::integrate(const PointBudget& budget, std::vector<ControlVariate> controls) const {
  std::vector<ControlledSums> sums{
      ControlledSums({[](const Points& x) -> Vector { return Vector::Zero(x.rows()); }})};
  for (ControlVariate& control : controls) {
    sums.emplace_back(std::move(control));
  }
  ExponentiatedIntegral result;
  const double log_bias = linearise(result);
  result.numerical_variance = infinity;
  for (Index done = 0, size = 1024;; done = std::exchange(size, 2 * size)) {
    // In one call, since a process of many cells gathers each one's rows for every call.
    const Index added = size - done;
    Matrix fresh;
    std::vector<Vector> weights;
    for (Index r = 0; r < replicates; ++r) {
      WeightedPoints set = source_(size, r);
      fresh.resize(replicates * added, set.points.cols());
      fresh.middleRows(r * added, added) = set.points.bottomRows(added);
      weights.push_back(std::move(set.weights));
    }
    const Vector values = exponentiate(process_.mean_at(fresh));
    for (Index r = 0; r < replicates; ++r) {
      for (ControlledSums& each : sums) {
        each.add(r, fresh.middleRows(r * added, added), values.segment(r * added, added),
                 weights[r]);
      }
    }
    const ControlledSums& best = *std::min_element(
        sums.begin(), sums.end(), [](const ControlledSums& a, const ControlledSums& b) {
          return a.variance() < b.variance();
        });
    if (is_finite(best.variance())) {
      result.integral = best.mean();
      result.numerical_variance = best.variance() / square(best.mean());
    }
    const Index next = 2 * size * replicates;
    const bool is_cheap = next <= budget.cheap;
    // At best, the error of Sobol points falls as their number.
    const double least_error = std::sqrt(result.numerical_variance) *
                               static_cast<double>(size * replicates) /
                               static_cast<double>(budget.most);
    const bool is_hopeless =
        is_finite(least_error) &&
        result.integral * std::max(2 * least_error, std::sqrt(result.statistical_variance()) / 2) >
            budget.rival_sd;
    if (result.numerical_variance < (is_cheap ? 0.05 : 0.25) * result.statistical_variance() ||
        next > budget.most || (!is_cheap && is_hopeless)) {
      break;
    }
    // A control may cost as much as h, so one that is far behind is given up.
    sums.erase(std::remove_if(sums.begin() + 1, sums.end(),
                              [limit = 4 * best.variance()](const ControlledSums& each) {
                                return each.variance() > limit;
                              }),
               sums.end());
  }
  result.integral *= std::exp(log_bias);
  return result;
}

BQUAD_INLINE Vector Exponentiated::exponentiate(const Vector& standard) const {
  const double shift = process_.data().offset - log_unit_;
  return tabulate(standard.size(), [&, scale = process_.data().scale](Index i) {
    return std::exp(std::min(scale * standard[i] + shift, greatest_exponent));
  });
}

BQUAD_INLINE double Exponentiated::linearise(ExponentiatedIntegral& result) const {
  const double variance_unit = square(process_.data().scale);
  const WeightedPoints set = tilted_points();

  const IntegralPosterior tilted = process_.weighted_sum(set);
  const Prediction held_out = process_.leave_one_out();
  result.weights = process_.data().scale * tilted.weights;
  result.evenness =
      1 / std::max(static_cast<double>(set.weights.size()) * set.weights.squaredNorm(), 1.0);
  const double bias = variance_unit * mean_variance(set) / 2;
  const double noise_bias = variance_unit * process_.summary().fit.noise_variance / 2;
  result.model_variance = variance_unit * std::max(tilted.model_variance, 0.0) + square(bias);
  // The residual rule takes errors as independent, but on well-spread points they partly cancel.
  // The model says by how much, and is believed as far as no small region carries the integral.
  const double if_independent = sum_of(
      held_out.sd.size(), [&](Index i) { return square(tilted.weights[i] * held_out.sd[i]); });
  const double cancellation = std::pow(std::clamp(tilted.model_variance / if_independent, 0.2, 1.0),
                                       std::pow(result.evenness, 4));
  result.residual_variance = variance_unit * cancellation * tilted.residual_variance + square(bias);
  result.aligned_error =
      process_.data().scale * sum_of(held_out.sd.size(), [&](Index i) {
        return std::abs(tilted.weights[i] * (process_.data().y[i] - held_out.mean[i]));
      });
  return std::min(bias + noise_bias, 10.0);
}

BQUAD_INLINE double Exponentiated::mean_variance(const WeightedPoints& tilted) const {
  // An sd costs the square of the rows, so with many it is taken at a sample of the points.
  constexpr Index sample = 256;
  if (process_.data().size() <= 2 * sample || !(tilted.weights.sum() > 0)) {
    const Vector sds = process_.predict(tilted.points).sd;
    return sum_of(sds.size(), [&](Index i) { return tilted.weights[i] * square(sds[i]); });
  }
  const Categorical choice(tilted.weights);
  Random random(0);
  std::vector<Index> rows;
  for (Index stratum = 0; stratum < sample; ++stratum) {
    double level = (static_cast<double>(stratum) + random.uniform()) / sample;
    rows.push_back(choice.pick(level));
  }
  return process_.predict(select_rows(tilted.points, rows)).sd.squaredNorm() / sample;
}

}  // namespace bquad::detail
