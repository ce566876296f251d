#pragma once

#include <algorithm>
#include <bquad/active/design.hpp>
#include <bquad/active/fresh_points.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/measures/samples.hpp>
#include <cmath>
#include <map>
#include <vector>

namespace bquad::detail {

/// The first `most` of the points that pair a row of `points` with one of `more` on these axes.
inline Matrix crossed(const Matrix& points, const Matrix& more, const std::vector<Index>& axes,
                      Index most) {
  const auto pairs = static_cast<double>(points.rows()) * static_cast<double>(more.rows());
  Matrix all(static_cast<Index>(std::min(pairs, static_cast<double>(most))), points.cols());
  for (Index row = 0; row < all.rows(); ++row) {
    set_row(all, row, copy_of_row(points, row % points.rows()));
    for (Index column = 0; column < more.cols(); ++column) {
      all(row, axes[column]) = more(row / points.rows(), column);
    }
  }
  return all;
}

/// The points that have a weight of their own, or at least `most` of them. Draws would miss the
/// lightest.
inline Matrix listed_atoms(const AnyMeasure& measure, Index most) {
  if (measure.samples) {
    return select_rows(measure.samples->points(),
                       rows_where(measure.samples->weights().size(),
                                  [&](Index i) { return measure.samples->weights()[i] > 0; }));
  }
  Matrix atoms(0, measure.dimension);
  for (Index i = 0; i < measure.shares.size(); ++i) {
    if (measure.shares[i] > 0) {
      atoms = stack_rows(atoms, listed_atoms(measure.components[i], most));
    }
  }
  if (measure.parts.empty() && measure.marginal(0) == nullptr) {
    return atoms;
  }
  atoms = Matrix::Zero(1, measure.dimension);
  for (std::size_t part = 0; part < measure.parts.size(); ++part) {
    atoms = crossed(atoms, listed_atoms(measure.parts[part], most), measure.part_axes[part], most);
  }
  for (Index axis = 0; axis < measure.dimension && measure.parts.empty(); ++axis) {
    const LocalLaw& law = local_law(*measure.marginal(axis));
    std::vector<double> values;
    for (std::size_t i = 0; i < law.atoms.nodes.size(); ++i) {
      if (law.atoms.weights[i] > 0) {
        values.push_back(law.location + law.atoms.nodes[i]);
      }
    }
    atoms = crossed(atoms, matrix_from(values.data(), std::ssize(values), 1), {axis}, most);
  }
  return atoms;
}

/// Points that are taken. Two are the same if they differ by no more than a file's rounding.
class TakenPoints {
 public:
  explicit TakenPoints(const AnyMeasure& measure) {
    const Matrix probes = typical_points(measure, coverage_probes);
    origin_ = copy_of_row(probes, 0);
    spreads_ = axis_spreads(probes, probes);
  }

  void add(const Vector& point) { points_.emplace(key_of(point), point); }

  [[nodiscard]] bool has(const Vector& point) const {
    const double key = key_of(point);
    const double reach = rounding * static_cast<double>(point.size());
    return std::any_of(points_.lower_bound(key - reach), points_.upper_bound(key + reach),
                       [&](const auto& other) { return are_same(point, other.second); });
  }

  /// The one of these rows that is nearest to the point.
  [[nodiscard]] Index nearest(const Matrix& spares, const std::vector<Index>& rows,
                              const Vector& point) const {
    std::vector<double> distances(rows.size());
    for (Index axis = 0; axis < point.size(); ++axis) {
      for (std::size_t i = 0; i < rows.size() && is_finite(point[axis]); ++i) {
        distances[i] += square((spares(rows[i], axis) - point[axis]) / spreads_[axis]);
      }
    }
    return rows[std::min_element(distances.begin(), distances.end()) - distances.begin()];
  }

 private:
  static constexpr double rounding = 1e-9;  // ten digits

  /// A projection on a direction along which no two nodes of a grid line up.
  [[nodiscard]] double key_of(const Vector& point) const {
    double key = 0;
    for (Index axis = 0; axis < point.size(); ++axis) {
      key += std::cos(static_cast<double>(axis)) * (point[axis] - origin_[axis]) / spreads_[axis];
    }
    return key;
  }

  [[nodiscard]] bool are_same(const Vector& a, const Vector& b) const {
    for (Index axis = 0; axis < a.size(); ++axis) {
      if (std::abs(a[axis] - b[axis]) > rounding * std::min(std::abs(a[axis]), spreads_[axis])) {
        return false;
      }
    }
    return true;
  }

  Vector origin_;
  Vector spreads_;
  std::multimap<double, Vector> points_;
};

/// Marginals are reached through their quantiles, which cannot leave them.
inline bool is_in(const AnyMeasure& measure, const Vector& point) {
  for (std::size_t part = 0; part < measure.parts.size(); ++part) {
    if (!is_in(measure.parts[part], select_rows(point, measure.part_axes[part]))) {
      return false;
    }
  }
  return !measure.density || measure.factors() || measure.gaussian || measure.density(point) > 0;
}

BQUAD_INLINE Matrix fresh_points_near(const Matrix& wanted, const Matrix& taken,
                                      const AnyMeasure& measure, std::uint64_t seed) {
  TakenPoints used(measure);
  for (Index row = 0; row < taken.rows(); ++row) {
    used.add(copy_of_row(taken, row));
  }
  Matrix points = wanted;
  Matrix spares;
  std::vector<Index> unused;
  for (Index row = 0; row < points.rows(); ++row) {
    const Vector aim = copy_of_row(wanted, row);
    if (!all_finite(aim) || used.has(aim) || !is_in(measure, aim)) {
      if (spares.rows() == 0) {
        spares = candidate_pool(measure, taken.rows() + wanted.rows(), seed);
        spares = stack_rows(spares, listed_atoms(measure, spares.rows()));
        unused = every_row(spares.rows());
      }
      std::erase_if(unused, [&](Index spare) { return used.has(copy_of_row(spares, spare)); });
      if (unused.empty()) {
        return points.topRows(row);
      }
      set_row(points, row, copy_of_row(spares, used.nearest(spares, unused, aim)));
    }
    used.add(copy_of_row(points, row));
  }
  return points;
}

}  // namespace bquad::detail
