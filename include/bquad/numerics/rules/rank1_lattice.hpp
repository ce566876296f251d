#pragma once

// Shifted rank-1 lattices: point i is the fractional part of (i g + offsets) / N.

#include <bquad/core/types.hpp>
#include <vector>

namespace bquad::detail {

/// Products of two indices stay exact in a double, and a table's 9 digits tell the points apart.
inline constexpr Index most_lattice_points = Index{1} << 24U;

/// Points at a time, which stay in the first-level cache.
inline constexpr Index lattice_block = 512;

/// With this fractional part in its offset, a folded axis takes the midpoints of N equal cells.
inline constexpr double lattice_cell_offset = 0.25;

struct Rank1Lattice {
  Index size = 0;
  /// g, whose entries are whole numbers.
  Vector generator;
  Vector offsets;

  /// One coordinate of the points with these indices, as its distance from the nearest whole
  /// number. Twice this is the baker's map, which makes any function periodic.
  [[nodiscard]] Eigen::ArrayXd distances(Index axis, const Eigen::ArrayXd& indices) const;

  /// The differences between every `stride`-th point and the first, which are a lattice too.
  [[nodiscard]] Rank1Lattice differences(Index stride = 1) const;
};

/// first, first + 1, ...
Eigen::ArrayXd lattice_indices(Index first, Index count);

/// The Bernoulli polynomial of degree 2 or 4, scaled to be 1 at 0. It has mean 0, and its Fourier
/// coefficients fall with that power of the frequency.
Eigen::ArrayXd bernoulli_wave(int degree, const Eigen::ArrayXd& distances);

/// The weight of each axis in a product of 1 + weight wave, when nothing is known of the function.
/// Most of the variance then lies in effects of one or two inputs, however many there are.
double neutral_lattice_weight(Index dimension);

/// Chooses each entry of g in turn, for the least mean square error under that product.
Vector lattice_generator(Index size, Index dimension);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/rules/rank1_lattice.ipp>
#endif
