#pragma once

// A small fit that each family leads, and each map, warp and solver.

#include "support/testing.hpp"

namespace fits {

struct Kind {
  std::string name;
  /// Is in the name of one of its members.
  std::string member;
  std::function<bq::Surrogate()> make;
};

template <class Measure>
bq::Surrogate of(const problems::Function& f, const Measure& measure, Index rows,
                 const bq::IntegrateOptions& options = {}) {
  const Matrix x = bq::sobol_design(measure, rows, 1);
  return bq::fit(x, values(f, x), measure, options);
}

inline double kinked(const Vector& p) { return std::sin(3 * p[0]) * std::abs(p[1] - 0.4); }
inline double wavy(const Vector& p) { return std::sin(7 * p[0]) * std::cos(4 * p[1]) + p[1]; }

inline bq::Surrogate with_gradients() {
  const Matrix x = bq::sobol_design(unit_cube(3), 20, 1);
  const Vector direction = vec({3, -2, 2});
  const Eigen::ArrayXd sums = x * direction;
  Matrix slopes = (1 - sums.tanh().square()).matrix() * direction.transpose();
  slopes(3, 1) = std::numeric_limits<double>::quiet_NaN();
  return bq::fit(x, sums.tanh().matrix(), unit_cube(3), {.gradients = slopes});
}

inline bq::Surrogate with_levels() {
  const Matrix many = bq::sobol_design(unit_cube(2), 80, 2);
  const Matrix few = bq::sobol_design(unit_cube(2), 12, 3);
  return bq::fit_levels(
      {{many, 0.7 * values(wavy, many) + many.col(0)}, {few, values(wavy, few), 50}}, unit_cube(2));
}

inline bq::Surrogate on_lattice(Index rows) {
  const Matrix x = bq::lattice_design(unit_cube(2), rows);
  return bq::fit(x, rows > 4096 ? Vector(x.rowwise().prod()) : values(kinked, x), unit_cube(2));
}

inline Matrix noisy_table(Index rows) {
  Matrix table = bq::Random(1).uniforms(rows, 3);
  table.col(2) = values(wavy, table.leftCols(2)) + 0.1 * bq::Random(2).normals(rows);
  return table;
}

inline bq::Surrogate streamed(const bq::ModelChoice& model) {
  const Matrix table = noisy_table(9000);
  bool has_read = false;
  const bq::RowStream stream{
      .read = [&] { return std::exchange(has_read, true) ? Matrix() : table; },
      .rewind = [&] { has_read = false; }};
  return bq::fit_stream(stream, unit_cube(2), {.model = model}).at(0);
}

inline std::vector<Kind> kinds() {
  const bq::Independent skewed{marginal::lognormal(0, 0.6), marginal::loguniform(0.1, 10)};
  const bq::Copula correlated({marginal::lognormal(0, 0.6), marginal::normal(1, 2)},
                              Matrix{{1, 0.6}, {0.6, 1}});
  const bq::Independent categories{marginal::uniform(0, 1), marginal::categorical({1, 2, 3})};
  const auto chosen = [](const bq::ModelChoice& model) {
    return [=] { return of(kinked, unit_cube(2), 60, {.model = model}); };
  };
  return {
      {"kernel", "matern",
       [] {
         return of(kinked, unit_cube(2), 60, {.noise_variance = 1e-6, .bounds = {-1, 1}});
       }},
      {"constant", "constant", [] { return of([](const Vector&) { return 3; }, unit_cube(2), 9); }},
      {"polynomial", "polynomial",
       [] { return of([](const Vector& p) { return p[0] * p[1] * p[1]; }, unit_cube(2), 30); }},
      {"tones", "sinusoid",
       [] {
         return of([](const Vector& p) { return std::cos(19 * p[0] - 11 * p[1]); }, unit_cube(2),
                   80);
       }},
      {"logarithm", "of the logarithm",
       [] { return of([](const Vector& p) { return std::exp(4 * wavy(p)); }, unit_cube(2), 60); }},
      {"plateau", "plateau",
       [] {
         return of([](const Vector& p) { return p[0] > 0.4 ? 1 + p[1] : 0; }, unit_cube(2), 80);
       }},
      {"scores", "normal scores",
       [=] {
         return of([](const Vector& p) { return std::sin(std::log(p[0] * p[1])); }, skewed, 50);
       }},
      {"copula", "decorrelated",
       [=] { return of([](const Vector& p) { return std::log(p[0]) * p[1]; }, correlated, 40); }},
      {"categories", "",
       [=] {
         return of([](const Vector& p) { return std::abs(p[0] - 0.3 * p[1]); }, categories, 45);
       }},
      {"singularity", "logarithmic distances",
       [] {
         return of([](const Vector& p) { return p[0] * std::log(1.003 - p[1]); }, unit_cube(2),
                   150);
       }},
      {"log spacing", "logarithmic inputs",
       [] {
         const Eigen::ArrayXd x =
             Eigen::ArrayXd::LinSpaced(30, std::log(1e-2), std::log(1e3)).exp();
         return bq::fit(x.matrix(), (1 + x).pow(-2).matrix(), bq::Uniform{1e-2, 1e3});
       }},
      {"ridge", " of the inputs",
       [] {
         return of([](const Vector& p) { return std::abs(p.sum() - 1); },
                   bq::Gaussian{Vector::Zero(6), 1}, 70);
       }},
      {"regimes", "two regimes",
       [] {
         return of(
             [](const Vector& p) { return p[0] * p[1] + (p.squaredNorm() > 0.6 ? 2 - p[1] : 0); },
             unit_cube(2), 80);
       }},
      {"gradients", "with gradients", with_gradients},
      {"levels", "level of 80 rows", with_levels},
      {"lattice", "lattice", [] { return on_lattice(128); }},
      {"large lattice", "lattice", [] { return on_lattice(8192); }},
      {"large table", "",
       [] {
         const Matrix table = noisy_table(4500);
         return bq::fit(table.leftCols(2), table.col(2), unit_cube(2));
       }},
      {"neighbourhoods", "matern32",
       [] {
         const Matrix x = points(unit_cube(2), 4500, 1, Design::random);
         const Vector y = (x.col(0) - x.col(1)).cwiseAbs();
         return bq::fit(x, y, unit_cube(2), {.model = {.kernel = bq::NamedKernel("matern32")}});
       }},
      {"nystrom", "", chosen({.method = bq::Method::nystrom})},
      {"sparse spectrum", "",
       chosen(
           {.kernel = bq::NamedKernel("rbf"), .method = bq::Method::sparse_spectrum, .rank = 20})},
      {"equispaced stream", "",
       [] {
         return streamed({.kernel = bq::NamedKernel("rbf"), .method = bq::Method::equispaced});
       }},
      {"nystrom stream", "",
       [] {
         return streamed(
             {.kernel = bq::NamedKernel("rbf"), .method = bq::Method::nystrom, .rank = 100});
       }},
  };
}

/// Each is made once.
inline const bq::Surrogate& made(const Kind& kind) {
  static std::map<std::string, bq::Surrogate> all;
  if (!all.contains(kind.name)) {
    all.emplace(kind.name, kind.make());
  }
  return all.at(kind.name);
}

inline const bq::Surrogate& called(std::string_view name) {
  const std::vector<Kind> all = kinds();
  return made(
      *std::find_if(all.begin(), all.end(), [&](const Kind& kind) { return kind.name == name; }));
}

}  // namespace fits
