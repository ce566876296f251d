#pragma once

// The user's data, checked and brought to a scale that suits double precision.

#include <bquad/models/options.hpp>
#include <cstdint>
#include <vector>

namespace bquad::detail {

/// The user's value is offset + scale * y.
struct Observations {
  Matrix x;
  Vector y;
  /// Variances in the units of y; empty if the noise is to be fitted.
  Vector noise;
  /// Whether the process has an unknown constant mean, or mean zero.
  bool has_mean = false;
  double offset = 0;
  double scale = 1;
  /// The user's values over `scale`, since centring loses the digits of the smallest.
  Vector uncentred{};

  [[nodiscard]] Index size() const { return y.size(); }
  [[nodiscard]] bool noise_given() const { return noise.size() > 0; }
  [[nodiscard]] double degrees_of_freedom() const;

  [[nodiscard]] Observations rows(const std::vector<Index>& chosen) const;

  /// A random subset, whose values vary if these do.
  [[nodiscard]] Observations at_most(Index count, std::uint64_t seed) const;

  /// The rows of that subset.
  [[nodiscard]] std::vector<Index> rows_at_most(Index count, std::uint64_t seed) const;
};

/// The data as they are, for `condition`.
Observations checked_observations(const Points& x, const ConstBlock& y,
                                  const Numbers& noise_variance, Index dimension);

/// The data centred and scaled, for `fit`.
Observations standardised_observations(const Points& x, const ConstBlock& y,
                                       const FitOptions& options, Index dimension);

/// For each row, the first row at the same point.
std::vector<Index> first_occurrences(const Matrix& x);

/// In a longer table, copies are not worth the sort that finds them.
inline constexpr Index most_rows_checked_for_copies = Index{1} << 17U;

/// Copies of a noise-free row carry no information, but would predict each other perfectly and so
/// shrink the error bar. Returns, for each row, its place among the rows that are kept.
std::vector<Index> drop_copies(Observations& data);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/observations.ipp>
#endif
