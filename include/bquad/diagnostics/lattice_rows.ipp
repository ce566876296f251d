#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/lattice_rows.hpp>
#include <bquad/measures/points/unit_cube.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// A row may be this share of the spacing from its place. The two places that the fold could have
/// taken it from are half a spacing apart.
inline constexpr double lattice_tolerance = 0.1;

/// Fewer rows could pass by chance, and so many are tried before the rest.
inline constexpr Index fewest_lattice_rows = 16;

/// In spacings, from the start of the fold.
inline Eigen::ArrayXd folded_steps(const Vector& levels, Index size) {
  return levels.array() * (static_cast<double>(size) / 2);
}

/// The whole number of steps from `origin` to each point, on whichever side of the fold it is one.
/// Empty if some point has none.
inline std::vector<Index> unfolded(const Eigen::ArrayXd& steps, double origin, Index size) {
  const Eigen::ArrayXd near_side = steps - origin;
  const Eigen::ArrayXd far_side = static_cast<double>(size) - origin - steps;
  const auto miss = [](const Eigen::ArrayXd& side) { return (side - side.rint()).abs(); };
  Eigen::ArrayXd chosen = (miss(near_side) <= miss(far_side)).select(near_side, far_side);
  if (!(miss(chosen) < lattice_tolerance).all()) {
    return {};
  }
  chosen = chosen.rint();
  chosen += (chosen < 0).cast<double>() * static_cast<double>(size);
  std::vector<Index> places(chosen.size());
  std::transform(chosen.begin(), chosen.end(), places.begin(),
                 [&](double place) { return std::min(static_cast<Index>(place), size - 1); });
  return places;
}

/// The first input takes a different value in each row of a lattice, and so gives their order.
inline std::vector<Index> lattice_places(const Points& x, const Marginal& first_law) {
  const Index size = x.rows();
  const auto steps_of = [&](Index first, Index count) {
    return folded_steps(levels_of(first_law, x.col(0).segment(first, count)), size);
  };
  const double origin = steps_of(0, 1)[0];
  std::vector<Index> places;
  std::vector<bool> taken(size);
  for (Index count = fewest_lattice_rows; count > 0;
       count = std::min(lattice_block, size - std::ssize(places))) {
    const std::vector<Index> some = unfolded(steps_of(std::ssize(places), count), origin, size);
    for (const Index place : some) {
      if (taken[place]) {
        return {};
      }
      taken[place] = true;
    }
    if (some.empty()) {
      return {};
    }
    places.reserve(size);
    places.insert(places.end(), some.begin(), some.end());
  }
  return places;
}

/// The lattice whose first two points are these. Its size is 0 if there is none.
inline Rank1Lattice lattice_through(const Matrix& levels, Index size) {
  Rank1Lattice lattice{size, Vector(levels.cols()), folded_steps(levels.row(0).transpose(), size)};
  for (Index axis = 0; axis < levels.cols(); ++axis) {
    const std::vector<Index> entry =
        unfolded(folded_steps(levels.col(axis).tail(1), size), lattice.offsets[axis], size);
    if (entry.empty()) {
      return {};
    }
    lattice.generator[axis] = static_cast<double>(entry[0]);
  }
  return lattice;
}

BQUAD_INLINE std::optional<LatticeRows> recognise_lattice(const Points& x,
                                                          const AnyMeasure& measure) {
  const Index size = x.rows();
  if (size < fewest_lattice_rows || size > most_lattice_points || !has_map_to_unit_cube(measure)) {
    return std::nullopt;
  }
  std::vector<Index> places = lattice_places(x, *measure.marginal(0));
  if (places.empty()) {
    return std::nullopt;
  }
  const Index second = std::find(places.begin(), places.end(), 1) - places.begin();
  const Rank1Lattice lattice =
      lattice_through(mapped_to_unit_cube(measure, select_rows(x, {0, second})), size);
  if (lattice.size == 0) {
    return std::nullopt;
  }
  Matrix leans = Matrix::Zero(2, x.cols());  // a change of location, and one of scale
  for (Index first = 0; first < size; first += lattice_block) {
    const Index count = std::min(lattice_block, size - first);
    const Matrix levels = mapped_to_unit_cube(measure, x.middleRows(first, count));
    const Eigen::ArrayXd indices = Eigen::ArrayX<Index>::Map(&places[first], count).cast<double>();
    for (Index axis = 0; axis < x.cols(); ++axis) {
      const Eigen::ArrayXd errors = levels.col(axis).array() - 2 * lattice.distances(axis, indices);

      if (errors.abs().maxCoeff() * static_cast<double>(size) > 2 * lattice_tolerance) {
        return std::nullopt;
      }
      leans(0, axis) += errors.sum();
      leans(1, axis) += 2 * (errors * (2 * levels.col(axis).array() - 1)).sum();
    }
  }
  return LatticeRows{lattice, std::move(places), leans.norm() / static_cast<double>(size)};
}

BQUAD_INLINE Index enclosing_lattice_size(const Points& x, const AnyMeasure& measure) {
  if (x.rows() < fewest_lattice_rows || !has_map_to_unit_cube(measure)) {
    return 0;
  }
  const Vector levels =
      levels_of(*measure.marginal(0), x.col(0).head(std::min(x.rows(), lattice_block)));
  for (auto size = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(x.rows())));
       size <= most_lattice_points; size *= 2) {
    if (!unfolded(folded_steps(levels, size), lattice_cell_offset, size).empty()) {
      return size;
    }
  }
  return 0;
}

}  // namespace bquad::detail
