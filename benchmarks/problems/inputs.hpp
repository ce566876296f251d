#pragma once

// Smooth functions of each kind of input, whose means are found without the library.

#include <bquad/bquad.hpp>
#include <cmath>
#include <functional>
#include <numbers>
#include <string>
#include <vector>

#include "problem.hpp"

namespace problems {

/// exp(a u + b v) + sin(3 a v + phase): a product and a wave in two variables of order 1.
struct SmoothPair {
  explicit SmoothPair(std::uint64_t seed) {
    bquad::Random random(seed);
    a = 0.3 + 0.5 * random.uniform();
    b = -0.2 - 0.5 * random.uniform();
    phase = 6 * random.uniform();
  }

  double operator()(double u, double v) const {
    return std::exp(a * u + b * v) + std::sin(3 * a * v + phase) / (2 + u * u);
  }

  double a;
  double b;
  double phase;
};

/// The mean of f over a weight on [lower, upper], by Simpson's rule.
inline double weighted_mean(const std::function<double(double)>& f,
                            const std::function<double(double)>& weight, double lower,
                            double upper) {
  constexpr int cells = 400;
  double total = 0;
  double mass = 0;
  for (int node = 0; node <= 2 * cells; ++node) {
    const double x = std::lerp(lower, upper, node / (2.0 * cells));
    const double share = (node % (2 * cells) == 0 ? 1 : 2 + 2 * (node % 2)) * weight(x);
    total += share * f(x);
    mass += share;
  }
  return total / mass;
}

inline double uniform_mean(const std::function<double(double)>& f, double lower, double upper) {
  return weighted_mean(
      f, [](double) { return 1.0; }, lower, upper);
}

inline double normal_mean(const std::function<double(double)>& f) {
  return weighted_mean(
      f, [](double z) { return std::exp(-z * z / 2); }, -9, 9);
}

/// A fit to random draws from the measure, with their plain average and the true mean.
struct InputTrial {
  bquad::Estimate estimate;
  double plain_average = 0;
  double truth = 0;
};

template <class M>
InputTrial input_trial(const M& measure, const std::function<double(const Vector&)>& f,
                       double truth, Index rows, std::uint64_t seed) {
  bquad::Random random(~seed);
  Matrix x(rows, measure.dimension());
  Vector y(rows);
  for (Index row = 0; row < rows; ++row) {
    x.row(row) = measure.from_unit_cube(random.uniforms(measure.dimension())).transpose();
    y[row] = f(x.row(row).transpose());
  }
  return {bquad::integrate(x, y, measure), y.mean(), truth};
}

struct InputKind {
  std::string name;
  std::function<InputTrial(Index rows, std::uint64_t seed)> run;
};

/// One input of this law, which `u_of` brings to order 1, beside a uniform one.
inline InputKind beside_uniform(
    std::string name, const bquad::Marginal& law, const std::function<double(double)>& u_of,
    const std::function<double(const std::function<double(double)>&)>& mean_over_u) {
  return {std::move(name), [=](Index rows, std::uint64_t seed) {
            const SmoothPair f(seed);
            const double truth = mean_over_u(
                [&](double u) { return uniform_mean([&](double v) { return f(u, v); }, -1, 1); });
            return input_trial(
                bquad::Independent{law, bquad::marginal::uniform(-1, 1)},
                [&](const Vector& x) { return f(u_of(x[0]), x[1]); }, truth, rows, seed);
          }};
}

/// A triangle with a triangular hole, and a second triangle apart from it, in metres on a map.
inline std::vector<Matrix> field_rings() {
  std::vector<Matrix> rings{Matrix{{-1, -1}, {1, -0.6}, {-0.4, 1}},
                            Matrix{{-0.4, -0.4}, {0.1, -0.3}, {-0.3, 0.2}},
                            Matrix{{0.5, 0.4}, {1, 0.3}, {0.8, 1}}};
  for (Matrix& ring : rings) {
    ring = (300 * ring).rowwise() + Eigen::RowVector2d(5e5, 4e6);
  }
  return rings;
}

inline double field_mean(const std::function<double(const Vector&)>& f) {
  double total = 0;
  double area = 0;
  double sign = 1;
  for (const Matrix& ring : field_rings()) {
    const Eigen::Vector2d corner = ring.row(0);
    const Eigen::Vector2d first = ring.row(1) - ring.row(0);
    const Eigen::Vector2d second = ring.row(2) - ring.row(0);
    const double own = sign * std::abs(first.x() * second.y() - first.y() * second.x()) / 2;
    total +=
        own *
        weighted_mean(
            [&](double s) {
              return uniform_mean(
                  [&](double t) { return f(corner + s * ((1 - t) * first + t * second)); }, 0, 1);
            },
            [](double s) { return s; }, 0, 1);
    area += own;
    sign = -sign;
  }
  return total / area;
}

inline std::vector<InputKind> input_kinds() {
  namespace marginal = bquad::marginal;
  using Function = const std::function<double(double)>&;
  const auto field = [](const SmoothPair& f) {
    return [f](const Vector& x) { return f((x[0] - 5e5) / 300, (x[1] - 4e6) / 300); };
  };
  return {
      beside_uniform(
          "gumbel", marginal::gumbel(20, 4), [](double x) { return (x - 20) / 12; },
          [](Function f) {
            return weighted_mean(
                f, [](double u) { return std::exp(-3 * u - std::exp(-3 * u)); }, -1.5, 14);
          }),
      beside_uniform(
          "log-uniform", marginal::loguniform(1e-3, 10), [](double x) { return std::log10(x) / 2; },
          [](Function f) { return uniform_mean(f, -1.5, 0.5); }),
      beside_uniform(
          "far tail", marginal::truncated_normal(60, 1, 5, 6),
          [](double x) { return 20 * (x - 6); },
          [](Function f) {
            return weighted_mean(
                f, [](double u) { return std::exp(2.7 * u - u * u / 800); }, -12, 0);
          }),
      beside_uniform(
          "discrete", marginal::discrete({1, 2, 4, 7}, {0.2, 0.4, 0.3, 0.1}),
          [](double x) { return x / 4; },
          [](Function f) { return 0.2 * f(0.25) + 0.4 * f(0.5) + 0.3 * f(1) + 0.1 * f(1.75); }),
      beside_uniform(
          "categorical", marginal::categorical({0.4, 0.1, 0.3, 0.2}),
          [](double code) { return std::sin(5 * code); },
          [](Function f) {
            return 0.4 * f(0) + 0.1 * f(std::sin(5)) + 0.3 * f(std::sin(10)) +
                   0.2 * f(std::sin(15));
          }),
      {"copula",
       [](Index rows, std::uint64_t seed) {
         const SmoothPair f(seed);
         const double r = 2 * std::sin(std::numbers::pi / 6 * 0.7);
         const double truth = normal_mean([&](double z) {
           return normal_mean([&](double w) {
             return f(std::exp(0.3 * z),
                      std::erf((r * z + std::sqrt(1 - r * r) * w) / std::numbers::sqrt2));
           });
         });
         return input_trial(
             bquad::Copula({marginal::lognormal(0, 0.3), marginal::uniform(-1, 1)},
                           Matrix{{1, 0.7}, {0.7, 1}}),
             [&](const Vector& x) { return f(x[0], x[1]); }, truth, rows, seed);
       }},
      {"region",
       [=](Index rows, std::uint64_t seed) {
         const auto f = field(SmoothPair(seed));
         return input_trial(bquad::Region(field_rings()), f, field_mean(f), rows, seed);
       }},
      {"region and depth", [=](Index rows, std::uint64_t seed) {
         const auto f = field(SmoothPair(seed));
         return input_trial(
             bquad::Joint(bquad::Region(field_rings()), bquad::Uniform(0, 1)),
             [&](const Vector& x) { return f(x) * std::exp(-x[2]); },
             field_mean(f) * -std::expm1(-1), rows, seed);
       }}};
}

/// A stationary chain of standard normals, with this correlation between neighbours.
inline Matrix autoregressive_chain(Index length, Index dimension, double correlation,
                                   std::uint64_t seed) {
  Matrix chain = bquad::Random(seed).normals(length, dimension);
  for (Index row = 1; row < length; ++row) {
    chain.row(row) = correlation * chain.row(row - 1) +
                     std::sqrt(1 - correlation * correlation) * chain.row(row);
  }
  return chain;
}

/// A ring about the origin, whose radius has waves of this relative height.
inline Matrix wavy_ring(Index vertices, double waves, double height) {
  const Eigen::ArrayXd angles =
      Eigen::ArrayXd::LinSpaced(vertices + 1, 0, 2 * std::numbers::pi).head(vertices);
  const Eigen::ArrayXd radii = 1 + height * (waves * angles).cos();
  Matrix ring(vertices, 2);
  ring << radii * angles.cos(), radii * angles.sin();
  return ring;
}

}  // namespace problems
