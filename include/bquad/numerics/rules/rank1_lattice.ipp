#pragma once

#include <algorithm>
#include <bit>
#include <bquad/core/random.hpp>
#include <bquad/numerics/fft.hpp>
#include <bquad/numerics/rules/rank1_lattice.hpp>
#include <complex>
#include <cstdint>
#include <numeric>

namespace bquad::detail {

BQUAD_INLINE Eigen::ArrayXd Rank1Lattice::distances(Index axis,
                                                    const Eigen::ArrayXd& indices) const {
  const auto n = static_cast<double>(size);
  Eigen::ArrayXd turns = indices * generator[axis];
  turns = (turns - n * (turns * (1 / n)).rint() + offsets[axis]) * (1 / n);
  return (turns - turns.rint()).abs();
}

BQUAD_INLINE Rank1Lattice Rank1Lattice::differences(Index stride) const {
  return {size / stride, generator, Vector::Zero(generator.size())};
}

BQUAD_INLINE Eigen::ArrayXd lattice_indices(Index first, Index count) {
  return Eigen::ArrayXd::NullaryExpr(count,
                                     [first](Index i) { return static_cast<double>(first + i); });
}

BQUAD_INLINE Eigen::ArrayXd bernoulli_wave(int degree, const Eigen::ArrayXd& distances) {
  if (degree == 2) {
    return 1 - 6 * distances * (1 - distances);
  }
  return 1 - 30 * (distances * (1 - distances)).square();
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
    return entries[std::find_if(scores.begin(), scores.end(),
                                [&](double score) { return score <= bound; }) -
                   scores.begin()];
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
    Eigen::ArrayXd::Map(waves.line(0), period) =
        waves_of(modulus, 1, units) / static_cast<double>(period);
    circular_convolution(waves, reversed);
    Matrix::Map(result.scores.data(), period, size / modulus).colwise() +=
        Vector::Map(waves.line(0), period);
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
          (waves_of(size, entry, half) * product.head(half.size())).sum();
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
      product *= 1 + neutral_lattice_weight(dimension) * waves_of(size, entry, indices);
      entry = (is_fast ? score_every_entry(product) : score_some_entries(product, axis))
                  .best(1024 * epsilon * product.matrix().norm());
    }
    generator[axis] = static_cast<double>(entry);
  }
  return generator;
}

}  // namespace bquad::detail
