#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/random.hpp>
#include <bquad/numerics/fft.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/numerics/rules/rank1_lattice.hpp>
#include <cmath>
#include <complex>
#include <cstdint>
#include <numeric>

namespace bquad::detail {

BQUAD_INLINE Eigen::ArrayXd Rank1Lattice::distances(Index axis,
                                                    const Eigen::ArrayXd& indices) const {
  const auto n = static_cast<double>(size);
  return simd::mapped(
      [n, entry = generator[axis], offset = offsets[axis]](simd::Pack index) {
        simd::Pack turns = index * entry;
        turns = (turns - n * simd::nearbyint(turns * (1 / n)) + offset) * (1 / n);
        return simd::abs(turns - simd::nearbyint(turns));
      },
      indices);
}

BQUAD_INLINE Rank1Lattice Rank1Lattice::differences(Index stride) const {
  return {size / stride, generator, Vector::Zero(generator.size())};
}

BQUAD_INLINE Eigen::ArrayXd lattice_indices(Index first, Index count) {
  Eigen::ArrayXd indices(count);
  std::iota(indices.data(), indices.data() + count, first);
  return indices;
}

BQUAD_INLINE Eigen::ArrayXd bernoulli_wave(int degree, const Eigen::ArrayXd& distances) {
  return simd::mapped(
      [degree](simd::Pack distance) {
        const simd::Pack arch = distance * (1.0 - distance);
        return degree == 2 ? 1.0 - 6.0 * arch : 1.0 - 30.0 * arch * arch;
      },
      distances);
}

BQUAD_INLINE double neutral_lattice_weight(Index dimension) {
  return std::min(1.0, 1.5 / static_cast<double>(dimension));
}

inline Eigen::ArrayXd waves_of(Index size, Index entry, const Eigen::ArrayXd& indices) {
  const Rank1Lattice line{size, Vector::Constant(1, static_cast<double>(entry)), Vector::Zero(1)};
  return bernoulli_wave(2, line.distances(0, indices));
}

/// Entries that g may take, each with the sum over the points of its wave times the product so far.
struct EntryScores {
  std::vector<Index> entries;
  Eigen::ArrayXd scores;

  /// Symmetry makes ties, and rounding must not be what breaks them.
  [[nodiscard]] Index best(double rounding) const {
    const double bound = scores.minCoeff() + rounding;
    const double* const first = scores.data();
    return entries[std::find_if(first, first + scores.size(),
                                [&](double score) { return score <= bound; }) -
                   first];
  }
};

/// Modulo a power of two, the odd numbers are plus and minus the powers of 5. In that order the
/// scores are a sum of circular correlations, one for each power of two that divides an index
/// (Nuyens and Cools, 2006).
inline EntryScores score_every_entry(const Eigen::ArrayXd& product) {
  const Index size = product.size();
  EntryScores result{std::vector<Index>(size / 4, 1), Eigen::ArrayXd::Zero(size / 4)};
  for (Index k = 1; k < size / 4; ++k) {
    result.entries[k] = 5 * result.entries[k - 1] & (size - 1);
  }
  for (Index modulus = 8; modulus <= size; modulus *= 2) {
    const Index period = modulus / 4;
    RealFft waves({period});
    RealFft reversed({period});
    Eigen::ArrayXd units(period);
    for (Index k = 0; k < period; ++k) {
      const Index unit = result.entries[k] & (modulus - 1);
      units[k] = static_cast<double>(unit);
      reversed.line(0)[(period - k) & (period - 1)] = product[unit * (size / modulus)];
    }
    add_multiple(waves.line(0), 1 / static_cast<double>(period), waves_of(modulus, 1, units).data(),
                 period);
    circular_convolution(waves, reversed);
    for (Index first = 0; first < result.scores.size(); first += period) {
      add_multiple(result.scores.data() + first, 1, waves.line(0), period);
    }
  }
  return result;
}

/// For any other size. The best of so many is almost surely among the best few in a hundred.
inline EntryScores score_some_entries(const Eigen::ArrayXd& product, Index axis) {
  constexpr Index trials = 128;
  const Index size = product.size();
  const Eigen::ArrayXd half = lattice_indices(0, (size + 1) / 2);
  Random random(0, static_cast<std::uint64_t>(axis));
  EntryScores result{{}, Eigen::ArrayXd(trials)};
  while (std::ssize(result.entries) < trials) {
    if (const auto entry = static_cast<Index>(random() % size); std::gcd(entry, size) == 1) {
      result.scores[std::ssize(result.entries)] =
          dot(waves_of(size, entry, half).data(), product.data(), half.size());
      result.entries.push_back(entry);
    }
  }
  return result;
}

BQUAD_INLINE Vector lattice_generator(Index size, Index dimension) {
  const bool is_fast = size >= 8 && std::has_single_bit(static_cast<std::size_t>(size));
  const Eigen::ArrayXd indices = lattice_indices(0, size);
  Eigen::ArrayXd product = Eigen::ArrayXd::Ones(size);
  Vector generator(dimension);
  for (Index axis = 0, entry = 1; axis < dimension; ++axis) {
    if (axis > 0) {
      product = simd::mapped(
          [weight = neutral_lattice_weight(dimension)](simd::Pack so_far, simd::Pack wave) {
            return so_far * (1.0 + weight * wave);
          },
          product, waves_of(size, entry, indices));
      entry = (is_fast ? score_every_entry(product) : score_some_entries(product, axis))
                  .best(1024 * epsilon * std::sqrt(dot(product.data(), product.data(), size)));
    }
    generator[axis] = static_cast<double>(entry);
  }
  return generator;
}

}  // namespace bquad::detail
