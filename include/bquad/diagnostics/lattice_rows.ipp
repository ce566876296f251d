#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/lattice_rows.hpp>
#include <bquad/measures/points/unit_cube.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// A row may be this share of the spacing from its place. The two places that the fold could have
/// taken it from are half a spacing apart.
inline constexpr double lattice_tolerance = 0.1;

/// Fewer rows could pass by chance, and so many are tried before the rest.
inline constexpr Index fewest_lattice_rows = 16;

/// In spacings, from the start of the fold.
inline Vector folded_steps(const Vector& levels, Index size) {
  return static_cast<double>(size) / 2 * levels;
}

/// The whole number of steps from `origin` to each point, on whichever side of the fold it is one.
/// Empty if some point has none.
inline std::vector<Index> unfolded(const Vector& steps, double origin, Index size) {
  using simd::Pack;
  const auto miss = [](auto side) { return simd::abs(side - simd::nearbyint(side)); };
  const Vector chosen = simd::mapped(
      [&](Pack step) {
        const Pack before = step - origin;
        const Pack beyond = static_cast<double>(size) - origin - step;
        return simd::select(miss(before) <= miss(beyond), before, beyond);
      },
      steps);
  std::vector<Index> places(chosen.size());
  for (Index i = 0; i < chosen.size(); ++i) {
    if (!(miss(chosen[i]) < lattice_tolerance)) {
      return {};
    }
    const auto place = static_cast<Index>(std::nearbyint(chosen[i]));
    places[i] = std::min(place < 0 ? place + size : place, size - 1);
  }
  return places;
}

/// The first input takes a different value in each row of a lattice, and so gives their order.
inline std::vector<Index> lattice_places(const Points& x, const Marginal& first_law) {
  const Index size = x.rows();
  const auto steps_of = [&](Index first, Index count) {
    return folded_steps(levels_of(first_law, copy_of_column(x.middleRows(first, count), 0)), size);
  };
  const double origin = steps_of(0, 1)[0];
  std::vector<Index> places;
  std::vector<bool> taken(size);
  for (Index count = fewest_lattice_rows; count > 0;
       count = std::min<Index>(lattice_block, size - std::ssize(places))) {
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
  Rank1Lattice lattice{size, Vector(levels.cols()), folded_steps(copy_of_row(levels, 0), size)};
  for (Index axis = 0; axis < levels.cols(); ++axis) {
    const std::vector<Index> entry = unfolded(
        folded_steps(Vector::Constant(1, levels(1, axis)), size), lattice.offsets[axis], size);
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
  Vector leans =
      Vector::Zero(2 * x.cols());  // for each axis, a change of location and one of scale
  for (Index first = 0; first < size; first += lattice_block) {
    const Index count = std::min(lattice_block, size - first);
    const Matrix levels = mapped_to_unit_cube(measure, x.middleRows(first, count));
    Eigen::ArrayXd indices(count);
    std::copy_n(&places[first], count, indices.data());
    Vector errors(count);
    for (Index axis = 0; axis < x.cols(); ++axis) {
      const double* const column = column_of(levels, axis);
      std::copy_n(column, count, errors.data());
      add_multiple(errors.data(), -2, lattice.distances(axis, indices).data(), count);
      if (std::max(errors.maxCoeff(), -errors.minCoeff()) * static_cast<double>(size) >
          2 * lattice_tolerance) {
        return std::nullopt;
      }
      const double total = errors.sum();
      leans[2 * axis] += total;
      leans[2 * axis + 1] += 2 * (2 * dot(errors.data(), column, count) - total);
    }
  }
  return LatticeRows{lattice, std::move(places), leans.norm() / static_cast<double>(size)};
}

BQUAD_INLINE Index enclosing_lattice_size(const Points& x, const AnyMeasure& measure) {
  if (x.rows() < fewest_lattice_rows || !has_map_to_unit_cube(measure)) {
    return 0;
  }
  const Vector levels = levels_of(
      *measure.marginal(0), copy_of_column(x.middleRows(0, std::min(x.rows(), lattice_block)), 0));
  for (auto size = static_cast<Index>(std::bit_ceil(static_cast<std::size_t>(x.rows())));
       size <= most_lattice_points; size *= 2) {
    if (!unfolded(folded_steps(levels, size), lattice_cell_offset, size).empty()) {
      return size;
    }
  }
  return 0;
}

}  // namespace bquad::detail
