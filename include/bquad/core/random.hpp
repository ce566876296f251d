#pragma once

#include <bquad/core/split_mix.hpp>
#include <bquad/core/types.hpp>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

namespace bquad {

/// A seeded random stream (SplitMix64). Its distributions are written out because those of the
/// standard library differ between implementations. It also serves as a standard bit generator.
class Random {
 public:
  using result_type = std::uint64_t;

  /// The same arguments always give the same numbers. Different `stream` numbers give independent
  /// streams from one seed.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

  /// The standard bit generator's interface: each call gives 64 random bits.
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return detail::split_mix(state_ += detail::split_mix_increment); }

  /// Uniform, strictly between 0 and 1.
  double uniform() { return detail::as_uniform((*this)()); }

  /// Standard normal, by the Box-Muller transform.
  double normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) {
      return spare_;
    }
    const double radius = std::sqrt(-2 * std::log(uniform()));
    const double angle = 2 * std::numbers::pi * uniform();
    spare_ = radius * std::sin(angle);
    return radius * std::cos(angle);
  }

  /// Gamma with unit scale, by the method of Marsaglia and Tsang. Throws `std::invalid_argument`
  /// unless `shape` is positive and finite.
  double gamma(double shape);

  /// Matrices of `uniform()` or `normal()` draws. They are filled row by row, so asking for more
  /// rows keeps the earlier ones. A negative size throws `std::invalid_argument`.
  Matrix uniforms(Index rows, Index columns = 1);
  Matrix normals(Index rows, Index columns = 1);

  /// For the library's use.
  [[nodiscard]] std::uint64_t state() const { return state_; }

 private:
  Matrix fill(Index rows, Index columns, double (Random::*draw)());

  std::uint64_t state_;
  double spare_ = 0;
  bool has_spare_ = false;
};

namespace detail {

/// Each use of a seed has its own stream, so that none is correlated with another, nor with the
/// points that a user draws from Random(seed).
enum class Stream : std::uint8_t {
  sobol = 1,
  monte_carlo,
  subset,
  starts,
  frequencies,
  draw,
  noise,
  integral,
  posterior
};

Random random_for(std::uint64_t seed, Stream use, Index index = 0);

/// `count` of the indices below `size`, drawn without replacement. A smaller count gives a prefix.
std::vector<Index> random_subset(Index size, Index count, std::uint64_t seed);

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/core/random.ipp>
#endif
