#pragma once

#include "support/testing.hpp"

/// A user's kernel that is neither stationary nor trainable.
struct LinearPlusRbf {
  double operator()(const Vector& a, const Vector& b) const {
    return a.dot(b) + std::exp(-(a - b).squaredNorm());
  }
};

/// A user's stationary kernel with a parameter, a spectrum and no gradient.
struct OwnRbf {
  double length = 1;

  struct Frequencies {
    Index dimension;
    double length;
    Vector sample(bq::Random& random) const { return random.normals(dimension) / length; }
  };

  [[nodiscard]] double at_lag(const Vector& lag) const {
    return std::exp(-lag.squaredNorm() / (2 * length * length));
  }
  [[nodiscard]] Frequencies spectrum(Index dimension) const { return {dimension, length}; }
  [[nodiscard]] std::vector<bq::Parameter> parameters(Index /*dimension*/) const {
    return {{bq::Parameter::Role::shape, length}};
  }
  [[nodiscard]] static OwnRbf with_parameters(const Vector& values, Index /*dimension*/) {
    return {values[0]};
  }
};

/// One of every kind of kernel, in two dimensions.
inline std::vector<detail::AnyKernel> every_kernel() {
  const bq::Numbers lengths{0.7, 1.3};
  return {
      {bq::Rbf{lengths, {.variance = 2}}, 2},
      {bq::Matern12{lengths}, 2},
      {bq::Matern32{lengths, {.variance = 0.5}}, 2},
      {bq::Matern52{0.8}, 2},
      {bq::RationalQuadratic{lengths, {.variance = 1.5, .alpha = 2.5}}, 2},
      {bq::ProductMatern12{lengths}, 2},
      {bq::ProductMatern32{lengths, {.variance = 3}}, 2},
      {bq::ProductMatern52{lengths}, 2},
      {bq::AnovaRbf{lengths, {.effect = {0.5, 2}}}, 2},
      {bq::AnovaMatern12{lengths}, 2},
      {bq::AnovaMatern32{lengths}, 2},
      {bq::AnovaMatern52{lengths, {.variance = 2}}, 2},
      {bq::Periodic{lengths, {.period = {0.9, 1.7}}}, 2},
      {bq::Taper{lengths}, 2},
      {bq::SpectralMixture{{1, lengths, {2, -1}}, {0.5, 2, {0.5, 3}}}, 2},
      {bq::Cosines{bq::Random(1).normals(5, 2)} * bq::Taper{2}, 2},
      {bq::Brownian{{.variance = 2}}, 2},
      {bq::Rbf{lengths} + 0.5 * bq::Matern32{0.4} + bq::Constant{0.3}, 2},
      {bq::Rbf{lengths} * bq::Matern52{2} * 2, 2},
      {bq::Stationary{[](const Vector& lag) { return 1 / (1 + lag.squaredNorm()); }, lengths}, 2},
      {3 * bq::Rbf{} * OwnRbf{0.9}, 2},
      {bq::operator*(2, OwnRbf{0.6}), 2},
      {LinearPlusRbf{}, 2}};
}
