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
    set_columns(u, measure_.part_axes[part],
                parts_[part].to_user(select_columns(u, measure_.part_axes[part])));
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
    set_columns(x, measure_.part_axes[part],
                parts_[part].from_user(select_columns(x, measure_.part_axes[part])));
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
    logs += parts_[part].log_weights(select_columns(u, measure_.part_axes[part]));
  }
  if (!weighted_ || !parts_.empty()) {
    return logs;
  }
  const Matrix x = to_user(u);
  logs = tabulate(u.rows(), [&](Index row) {
    return std::log(measure_.density(copy_of_row(x, row))) - log_normaliser_;
  });
  if (!marginals_.empty()) {
    return logs;
  }
  return shifted(plus_multiple(logs, 0.5, squared_lengths(u)),
                 frame_->log_volume() + static_cast<double>(dimension()) * std::log(two_pi) / 2);
}

BQUAD_INLINE Vector StandardMeasure::log_densities(const Matrix& u) const {
  return plus_multiple(log_weights(u), -0.5, squared_lengths(u));
}

BQUAD_INLINE Nodes StandardMeasure::nodes(const GaussianMixture& mixture, Index count,
                                          std::uint64_t seed, Index replicate) const {
  if (atoms_) {
    return {from_user(atoms_->points), logarithms_of(atoms_->weights)};
  }
  Nodes drawn = mixture.nodes(count, seed, replicate);
  drawn.log_weights += log_densities(drawn.points);
  return drawn;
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
    Matrix more = normal_sobol_points(size, dimension(), seed, 0);
    transform_entries(more, [&](double score) {
      return std::clamp(sd * score, -planning::farthest_first_score,
                        planning::farthest_first_score);
    });
    more = snapped(more);
    const Vector weights = log_weights(more);
    for (Index row = seen; row < more.rows() && points.rows() < count; ++row) {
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
  const Matrix possible = select_rows(
      atoms_->points,
      rows_where(atoms_->weights.size(), [&](Index i) { return atoms_->weights[i] > 0; }));
  const Matrix atoms = from_user(possible);
  std::vector<Index> nearest;
  for (Index row = 0; row < u.rows(); ++row) {
    nearest.push_back(place_of_greatest(-squared_distances(atoms, copy_of_row(u, row))));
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
  const Vector means = tabulate(planning::replicates, [&](Index r) {
    const Matrix points =
        centred(scaled_columns(sobol_points(planning::normalising_points, dimension(), 0, r),
                               box.upper - box.lower),
                -box.lower);
    return tabulate(points.rows(),
                    [&](Index row) { return measure_.density(copy_of_row(points, row)); })
        .mean();
  });
  require_some_mass(means.mean());
  log_normaliser_ = std::log(means.mean());
  variance_ = squared_deviations(means / means.mean()) * replicate_spread_weight(means.size());
}

}  // namespace bquad::detail
