#include <bquad/core/rows.hpp>

#include "problems/inputs.hpp"
#include "support/testing.hpp"

namespace {

/// Of b'x for normal x, from the conditional variances in every order.
Vector linear_shapley(const Vector& b, const Matrix& covariance) {
  std::vector<Index> order = detail::every_row(b.size());
  Vector effects = Vector::Zero(b.size());
  do {
    Matrix left = covariance;
    for (const Index input : order) {
      const Vector column = left.col(input);
      effects[input] += detail::square(b.dot(column)) / column[input];
      left -= column * column.transpose() / column[input];
    }
  } while (std::next_permutation(order.begin(), order.end()));
  return effects / effects.sum();
}

void check_effects(const bq::Surrogate& surrogate, const Vector& expected, double widest) {
  const std::vector<bq::Quantity> effects = surrogate.shapley();
  for (Index input = 0; input < expected.size(); ++input) {
    const auto [lower, upper] = effects[input].interval(0.99);
    CAPTURE(input, lower, upper, expected[input]);
    CHECK((lower - 1e-9 <= expected[input] && expected[input] <= upper + 1e-9));
    CHECK(upper - lower < widest);
  }
}

}  // namespace

TEST_CASE("Shapley effects of correlated inputs match the closed form", "[analysis]") {
  const Matrix ranks{{1, 0.7, 0}, {0.7, 1, -0.3}, {0, -0.3, 1}};
  const bq::Copula copula{std::vector(3, marginal::lognormal(0, 0.5)), ranks};
  const Vector b = vec({1, 0, 2});
  const Vector expected = linear_shapley(b, copula.score_correlation());
  const Matrix x = bq::sobol_design(copula, 32);
  const bq::Surrogate s = bq::fit(x, x.array().log().matrix() * b, copula);
  check_effects(s, expected, 0.01);
  CHECK_ERROR("shapley()", s.sensitivity());

  const bq::Gaussian normal(0, copula.score_correlation());
  const Matrix z = bq::sobol_design(normal, 32);
  const Matrix sample =
      bq::Random(1).normals(20'000, 3) * Matrix(copula.score_correlation().llt().matrixU());
  check_effects(bq::fit(z, z * b, bq::Samples(sample, 1, {.chain = true})), expected, 0.15);
}

TEST_CASE("Shapley effects of many inputs come from random orders", "[analysis]") {
  Matrix covariance = Matrix::Constant(7, 7, 0.4);
  covariance.diagonal().setOnes();
  const Vector b = Vector::LinSpaced(7, -1, 3);
  const Matrix x = bq::sobol_design(bq::Gaussian(0, covariance), 32);
  check_effects(bq::fit(x, x * b, bq::Gaussian(0, covariance)), linear_shapley(b, covariance),
                0.06);
}

TEST_CASE("independent inputs split their interaction, and a category has every share",
          "[analysis]") {
  const Matrix x = bq::sobol_design(bq::Gaussian({0, 0}, 1), 32);
  check_effects(bq::fit(x, x.col(0) + x.rowwise().prod(), bq::Gaussian({0, 0}, 1)),
                vec({0.75, 0.25}), 1e-6);

  const bq::Independent measure{marginal::categorical({1, 1}), marginal::normal(0, 1)};
  const Matrix rows = bq::sobol_design(measure, 32);
  const bq::Surrogate s =
      bq::fit(rows, (2 * rows.col(0).array() - 1) * (1 + rows.col(1).array()), measure);
  check_effects(s, vec({0.75, 0.25}), 0.02);
  CHECK(gap(s.sensitivity().first[0].value, 0.5) < 0.01);
  CHECK(gap(s.main_effect(0, {0, 1})[1].value, 1) < 0.01);
}

TEST_CASE("a region's inputs depend on each other", "[analysis]") {
  // On this triangle E[x | y] = (1 - y) / 2, so y explains a quarter of x's variance.
  const bq::Region triangle{Matrix{{0, 0}, {1, 0}, {0, 1}}};
  const Matrix x = bq::sobol_design(triangle, 32);
  const bq::Surrogate s = bq::fit(x, x.col(0), triangle);
  check_effects(s, vec({0.875, 0.125}), 0.05);
  CHECK(gap(s.spread().value, std::sqrt(1.0 / 18)) < 1e-4);
}

TEST_CASE("the Shapley effects of a sum are its terms' shares, under a kernel too", "[analysis]") {
  const Matrix x = bq::sobol_design(unit_cube(3), 32);
  const bq::IntegrateOptions options{.model = {.kernel = bq::NamedKernel("rbf")}};
  check_effects(bq::fit(x, x * vec({1, 2, 0}), unit_cube(3), options), vec({0.2, 0.8, 0}), 0.01);
}
