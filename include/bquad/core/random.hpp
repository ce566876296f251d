#pragma once

#include <bquad/core/errors.hpp>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <vector>

namespace bquad {

/// A seeded random stream (SplitMix64). Its distributions are written out because those of the
/// standard library differ between implementations. It also serves as a standard bit generator.
class Random {
 public:
  using result_type = std::uint64_t;

  /// Different `stream` numbers give independent streams from one seed.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(mix(mix(seed + increment) + mix(~stream))) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }
  result_type operator()() { return mix(state_ += increment); }

  /// Uniform, strictly between 0 and 1.
  double uniform() { return (static_cast<double>((*this)() >> 12U) + 0.5) * 0x1p-52; }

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

  /// Gamma with unit scale, by the method of Marsaglia and Tsang.
  double gamma(double shape) {
    detail::require_positive("shape", shape);
    const double boost = shape < 1 ? std::pow(uniform(), 1 / shape) : 1;
    const double mode = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    while (true) {
      const double x = normal();
      const double cube = std::pow(1 + x / std::sqrt(9 * mode), 3);
      if (cube > 0 && std::log(uniform()) < x * x / 2 + mode * (1 - cube + std::log(cube))) {
        return boost * mode * cube;
      }
    }
  }

  Matrix uniforms(Index rows, Index columns = 1) { return fill(rows, columns, &Random::uniform); }
  Matrix normals(Index rows, Index columns = 1) { return fill(rows, columns, &Random::normal); }

 private:
  static constexpr std::uint64_t increment = 0x9e3779b97f4a7c15U;

  static constexpr std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  // Row by row, so that asking for more rows keeps the earlier ones.
  Matrix fill(Index rows, Index columns, double (Random::*draw)()) {
    Matrix values(detail::require_at_least("rows", rows, 0),
                  detail::require_at_least("columns", columns, 0));
    for (Index row = 0; row < rows; ++row) {
      for (Index column = 0; column < columns; ++column) {
        values(row, column) = (this->*draw)();
      }
    }
    return values;
  }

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
  integral
};

inline Random random_for(std::uint64_t seed, Stream use, Index index = 0) {
  return Random(seed, (static_cast<std::uint64_t>(use) << 56U) + static_cast<std::uint64_t>(index));
}

/// `count` of the indices below `size`, drawn without replacement. A smaller count gives a prefix.
inline std::vector<Index> random_subset(Index size, Index count, std::uint64_t seed) {
  std::vector<Index> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  Random random = random_for(seed, Stream::subset);
  for (Index i = 0; i < count; ++i) {
    std::swap(indices[i], indices[i + static_cast<Index>(random() % (size - i))]);
  }
  indices.resize(count);
  return indices;
}

}  // namespace detail
}  // namespace bquad
