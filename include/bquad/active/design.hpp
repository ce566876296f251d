#pragma once

// Where to evaluate, when the kernel is known or nothing is.

#include <bquad/kernels/radial.hpp>
#include <bquad/operators/automatic.hpp>
#include <cstdint>

namespace bquad {

/// The options of `greedy_design`.
struct DesignOptions {
  /// The variance of the noise that the values will have, in the same units as the kernel's
  /// variance.
  double noise_variance = 0;
  /// Scrambles the candidate points.
  std::uint64_t seed = 0;
};

namespace detail {

Matrix design_points(const AnyMeasure& measure, Index count, std::uint64_t seed);

Matrix lattice_points(const AnyMeasure& measure, Index count, std::uint64_t seed);

/// Candidates for greedy choice, apart from any design with the same seed.
Matrix candidate_pool(const AnyMeasure& measure, Index count, std::uint64_t seed);

Matrix greedy_points(const AnyKernel& kernel, const AnyMeasure& measure, Index count,
                     const Matrix& taken, const DesignOptions& options);

}  // namespace detail

/// `count` scrambled Sobol points, which cover the measure more evenly than random ones, one in
/// each row. A power of two is best, and a longer design starts with the shorter. A measure that
/// can only be sampled gives random points. Throws `std::invalid_argument` if `count` is below 1.
template <Measure M>
Matrix sobol_design(const M& measure, Index count, std::uint64_t seed = 0) {
  Automatic::check<Rbf, M>();
  return detail::design_points(detail::erase_measure(measure), count, seed);
}

/// `count` points of a shifted and folded lattice, one in each row. Given all of them, in any
/// order, `fit` finds the integral exactly in N log N steps, which suits a great many points of a
/// cheap function. For that the inputs must be continuous, and independent or joined by a `Copula`
/// or a `Gaussian`. A power of two is best, and a longer design does not start with the shorter.
///
/// Throws `std::invalid_argument` unless `count` is from 1 to 2^24, and `Unsupported` if the
/// measure has no `from_unit_cube`.
template <Measure M>
Matrix lattice_design(const M& measure, Index count, std::uint64_t seed = 0) {
  Automatic::check<Rbf, M>();
  return detail::lattice_points(detail::erase_measure(measure), count, seed);
}

/// The `count` points that, added one at a time to those `taken`, most lower the integral's
/// posterior variance under this kernel and an unknown constant mean. That needs no values of the
/// function. They are picked from at least 4096 candidates, and only they are returned, one in each
/// row.
///
/// Throws `std::invalid_argument` if `count` is below 1 or `taken` does not suit the measure, and
/// `OverBudget` if so many points would need more than 2 GiB.
template <Kernel K, Measure M>
Matrix greedy_design(const K& kernel, const M& measure, Index count, const Matrix& taken = {},
                     const DesignOptions& options = {}) {
  Automatic::check<K, M>();
  const detail::AnyMeasure erased = detail::erase_measure(measure);
  return detail::greedy_points({kernel, erased.dimension}, erased, count, taken, options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/design.ipp>
#endif
