#pragma once

#include <algorithm>
#include <bquad/active/constants.hpp>
#include <bquad/active/standard_measure.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/copula.hpp>
#include <bquad/measures/gaussian.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/numerics/rules/sobol.hpp>
#include <bquad/operators/point_sums.hpp>
#include <cmath>
#include <stdexcept>

namespace bquad::detail {

inline bool is_only_points(const AnyMeasure& measure) {
  // A mixture's density means nothing where a component has atoms.
  const auto has_atoms = [](const AnyMeasure& component) {
    return std::any_of(component.marginals.begin(), component.marginals.end(),
                       [](const Marginal& law) { return local_law(law).has_atoms(); });
  };
  if (std::any_of(measure.components.begin(), measure.components.end(), has_atoms)) {
    return true;
  }
  return measure.parts.empty()
             ? !measure.factors() && !measure.copula && !measure.density
             : std::any_of(measure.parts.begin(), measure.parts.end(), is_only_points);
}

BQUAD_INLINE StandardMeasure::StandardMeasure(AnyMeasure measure)
    : measure_(std::move(measure)), marginals_(measure_.marginals) {
  if (measure_.factors()) {
    return;
  }
  if (measure_.gaussian) {
    frame_ = {measure_.gaussian->mean(), CholeskyFactor(measure_.gaussian->covariance())};
  } else if (measure_.copula) {
    frame_ = {Vector::Zero(dimension()), CholeskyFactor(measure_.copula->correlation)};
    marginals_ = measure_.copula->marginals;
  } else if (!measure_.parts.empty() &&
             std::none_of(measure_.parts.begin(), measure_.parts.end(), is_only_points)) {
    for (const AnyMeasure& part : measure_.parts) {
      weighted_ = parts_.emplace_back(part).weighted_ || weighted_;
      variance_ += parts_.back().variance_;
    }
  } else if (is_only_points(measure_)) {
    atoms_ = measure_.samples
                 ? WeightedPoints{measure_.samples->points(), measure_.samples->weights()}
                 : even_points(measure_, planning::drawn_atoms, 0);
    frame_ = frame_of(*atoms_);
  } else if (measure_.sample && measure_.has_normalised_density() && !measure_.region) {
    weighted_ = true;
    frame_ = frame_of(even_points(measure_, planning::points_for_moments, 0));
  } else {
    weighted_ = true;
    cover_with_box();
  }
}

BQUAD_INLINE Matrix StandardMeasure::to_user(Matrix u) const {
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    u(Eigen::all, measure_.part_axes[part]) =
        parts_[part].to_user(u(Eigen::all, measure_.part_axes[part]));
  }
  if (frame_) {
    u = frame_->from_local(u);
  }
  for (Index axis = 0; axis < std::ssize(marginals_); ++axis) {
    for (double& value : u.col(axis)) {
      value = at_score(marginals_[axis], value);
    }
  }
  return u;
}

BQUAD_INLINE Matrix StandardMeasure::from_user(Matrix x) const {
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    x(Eigen::all, measure_.part_axes[part]) =
        parts_[part].from_user(x(Eigen::all, measure_.part_axes[part]));
  }
  for (Index axis = 0; axis < std::ssize(marginals_); ++axis) {
    for (double& value : x.col(axis)) {
      value = score_of(marginals_[axis], value);
    }
  }
  return frame_ ? frame_->to_local(x) : x;
}

BQUAD_INLINE Vector StandardMeasure::log_weights(const Matrix& u) const {
  Vector logs = Vector::Zero(u.rows());
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    logs += parts_[part].log_weights(u(Eigen::all, measure_.part_axes[part]));
  }
  if (!weighted_ || !parts_.empty()) {
    return logs;
  }
  const Matrix x = to_user(u);
  for (Index row = 0; row < u.rows(); ++row) {
    logs[row] = std::log(measure_.density(x.row(row).transpose())) - log_normaliser_;
  }
  if (marginals_.empty()) {
    logs.array() += u.rowwise().squaredNorm().array() / 2 + frame_->log_volume() +
                    static_cast<double>(dimension()) * std::log(two_pi) / 2;
  }
  return logs;
}

BQUAD_INLINE Matrix StandardMeasure::snapped(const Matrix& u) const {
  for (Index axis = 0; axis < dimension() && !atoms_; ++axis) {
    if (const Marginal* law = measure_.marginal(axis);
        law != nullptr && local_law(*law).has_atoms()) {
      return from_user(to_user(u));
    }
  }
  return u;
}

BQUAD_INLINE Matrix StandardMeasure::fresh_points(const Matrix& taken, Index count, double sd,
                                                  std::uint64_t seed) const {
  const double same = 1e-6 * static_cast<double>(dimension());
  const Index enough = 4 * (taken.rows() + count) + coverage_probes;
  Matrix points(0, dimension());
  for (Index seen = 0, size = count + 16; points.rows() < count; seen = size, size *= 2) {
    require<std::runtime_error>(seen < 1000 * enough,
                                "the measure's density is zero almost everywhere in its box");
    const Matrix more =
        snapped((sd * normal_sobol_points(size, dimension(), seed, 0).bottomRows(size - seen))
                    .cwiseMin(planning::farthest_first_score)
                    .cwiseMax(-planning::farthest_first_score));
    const Vector weights = log_weights(more);
    for (Index row = 0; row < more.rows() && points.rows() < count; ++row) {
      // A discrete measure can run out of new points.
      if (is_finite(weights[row]) &&
          (seen > enough || std::min(nearest_distances(more.row(row), taken)[0],
                                     nearest_distances(more.row(row), points)[0]) > same)) {
        points = stack_rows(points, more.row(row));
      }
    }
  }
  return points;
}

BQUAD_INLINE Matrix StandardMeasure::runnable(const Matrix& u) const {
  if (!atoms_) {
    return to_user(u);
  }
  const Matrix possible = select_rows(atoms_->points, rows_where(atoms_->weights.array() > 0));
  const Matrix atoms = from_user(possible);
  std::vector<Index> nearest;
  for (Index row = 0; row < u.rows(); ++row) {
    const Vector distances = squared_distances(atoms, u.row(row).transpose());
    nearest.push_back(std::min_element(distances.begin(), distances.end()) - distances.begin());
  }
  return select_rows(possible, nearest);
}

BQUAD_INLINE void StandardMeasure::cover_with_box() {
  const Box box = measure_.support(1e-9);
  for (Index axis = 0; axis < dimension(); ++axis) {
    marginals_.push_back(marginal::uniform(box.lower[axis], box.upper[axis]));
    log_normaliser_ -= std::log(box.upper[axis] - box.lower[axis]);
  }
  if (measure_.has_normalised_density()) {
    return;
  }
  Vector means = Vector::Zero(8);
  for (Index r = 0; r < means.size(); ++r) {
    const Matrix points = sobol_points(32768, dimension(), 0, r);
    for (Index row = 0; row < points.rows(); ++row) {
      means[r] +=
          measure_.density(box.lower +
                           (box.upper - box.lower).cwiseProduct(points.row(row).transpose())) /
          static_cast<double>(points.rows());
    }
  }
  require_some_mass(means.mean());
  log_normaliser_ = std::log(means.mean());
  variance_ =
      (means.array() / means.mean() - 1).square().sum() * replicate_spread_weight(means.size());
}

}  // namespace bquad::detail
