// Designs that hide a function's error from leave-one-out.

#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <bquad/ensemble/scale/large_table.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/models/trends/polynomial_trend.hpp>

#include "support/testing.hpp"

namespace {

/// Every combination of so many even levels, from 0 to 1.
Matrix full_factorial(Index levels, Index dimension) {
  Matrix x(static_cast<Index>(std::pow(levels, dimension)), dimension);
  for (Index row = 0; row < x.rows(); ++row) {
    for (Index axis = 0, rest = row; axis < dimension; ++axis, rest /= levels) {
      x(row, axis) = static_cast<double>(rest % levels) / static_cast<double>(levels - 1);
    }
  }
  return x;
}

std::string message_of(const bq::Estimate& estimate, const std::string& code) {
  const auto found = std::find_if(estimate.warnings.begin(), estimate.warnings.end(),
                                  [&](const bq::Warning& warning) { return warning.code == code; });
  return found == estimate.warnings.end() ? "" : found->message;
}

}  // namespace

TEST_CASE("two levels do not pass a curve off as a line", "[ensemble]") {
  const Matrix x = full_factorial(2, 4);
  const bq::Estimate estimate = bq::integrate(x, x.array().cube().rowwise().sum(), unit_cube(4));
  CHECK(holds(estimate, 1));
  CHECK(warns(estimate, "few_levels"));
}

TEST_CASE("a grid's error bar covers what lies between its levels", "[ensemble]") {
  const Matrix x = full_factorial(GENERATE(4, 5, 7), 2);
  const bq::Estimate estimate =
      bq::integrate(x, (x.col(0).array() - 0.37).abs() + x.col(1).array(), unit_cube(2));
  CHECK(holds(estimate, (0.37 * 0.37 + 0.63 * 0.63) / 2 + 0.5));
  CHECK(estimate.sd < 0.15);
}

TEST_CASE("a grid with levels to spare integrates a polynomial exactly", "[ensemble]") {
  const Matrix x = full_factorial(6, 2);
  const bq::Estimate estimate =
      bq::integrate(x, x.col(0).cwiseAbs2().cwiseProduct(x.col(1)), unit_cube(2));
  CHECK(gap(estimate.mean, 1.0 / 6) < 1e-10);
}

TEST_CASE("a study of one input at a time allows for interactions", "[ensemble]") {
  const Index dimension = GENERATE(2, 3, 4);
  const double baseline = GENERATE(0.1, 0.2, 0.3, 0.8);
  CAPTURE(dimension, baseline);
  Matrix x = Matrix::Constant(10 * dimension, dimension, baseline);
  for (Index axis = 0; axis < dimension; ++axis) {
    x.block(10 * axis, axis, 10, 1) = Vector::LinSpaced(10, 0, 1);
  }
  const bq::Estimate estimate =
      bq::integrate(x, (1 + x.array()).rowwise().prod(), unit_cube(dimension));
  const auto inputs = static_cast<double>(dimension);
  const double truth = std::pow(1.5, inputs);
  CHECK(holds(estimate, truth));
  CHECK(warns(estimate, "unvisited"));

  // The rows show the main effects alone, so no interaction is made up.
  const double slope = std::pow(1 + baseline, inputs - 1);
  const double additive = slope * (1 + baseline + inputs * (0.5 - baseline));
  CHECK(std::abs(estimate.mean - additive) < std::abs(truth - additive));
}

TEST_CASE("a warning names the input along which the rows fall short", "[ensemble]") {
  const Matrix x = points(bq::Uniform{0, {1, 0.4}}, 60, 1);
  const Vector y = x.col(0).array() + (4 * x.col(1)).array().tanh();
  const bq::Estimate estimate = bq::integrate(x, y, unit_cube(2), {.input_names = {"load", "gap"}});
  check_mentions(message_of(estimate, "unvisited"), "gap");
  check_mentions(message_of(bq::integrate(x, y, unit_cube(2)), "unvisited"), "input 2");
  CHECK_ERROR("input_names has 1", bq::integrate(x, y, unit_cube(2), {.input_names = {"load"}}));
}

TEST_CASE("a trend's misfit averages out only over rows that follow the measure", "[ensemble]") {
  constexpr Index rows = 20'000;
  const double power = GENERATE(1.0, 0.5);
  const Matrix x = bq::Random(1).uniforms(rows, 1).array().pow(power);
  const detail::Observations all = detail::checked_observations(x, x.array().cube(), 0.0, 1);
  const detail::AnyMeasure measure = detail::erase_measure(unit_cube(1));
  const detail::Settings settings({});
  detail::Question question(measure, true, settings);
  const auto line = std::make_shared<const detail::PolynomialTrend>(
      detail::marginal_bases(measure, 1), std::vector<detail::Term>{{0}, {1}}, 0);
  const detail::SharedMap map = detail::input_map(measure);

  const detail::Hyperparameters kernel{{bq::Matern52{1}, 1}, -12};
  detail::Member trend{{map, {}, detail::polynomial_prior(line)},
                       detail::random_rows(all, rows, 0)};
  trend.auxiliary.emplace(
      detail::fitted({{map, {}, detail::kernel_prior(kernel)}, detail::random_rows(all, 100, 0)},
                     settings),
      trend.subset);
  const bq::Estimate estimate = question.answer(detail::fitted(trend, settings)).estimate;
  CHECK(holds(estimate, 0.25));
  CHECK((estimate.sd < 2e-3) == (power == 1));
}
