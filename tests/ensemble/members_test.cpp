// Each kind of member, on a function that only it can fit well.

#include <bquad/ensemble/search/polynomial_search.hpp>

#include "support/testing.hpp"

TEST_CASE("the search finds a sparse polynomial's own terms", "[ensemble]") {
  const bq::Gaussian normal{Vector::Zero(12), 1};
  const Eigen::ArrayXXd x = points(normal, 90, GENERATE(1U, 2U, 3U), Design::random);
  // Hermite's polynomials, so that each is one term.
  const Vector y = 2 + x.col(3) + x.col(3) * x.col(7) + (x.col(0).cube() - 3 * x.col(0));
  const detail::FoundPolynomial found =
      detail::search_polynomial(detail::standardised_observations(x.matrix(), y, {}, 12),
                                detail::marginal_bases(detail::erase_measure(normal), 10), {}, {});
  CHECK(found.trend->size() <= 5);  // one more may make up for the tails that the basis leaves out
  CHECK(found.misfit < 1e-10);
}

TEST_CASE("polynomials of skewed and heavy-tailed inputs are exact", "[ensemble]") {
  const bq::Independent inputs{marginal::lognormal(0, 0.8), marginal::student_t(7),
                               marginal::weibull(2, 3)};
  const Eigen::ArrayXXd x = points(inputs, 60, GENERATE(1U, 2U, 3U), Design::random);
  const bq::Estimate estimate = bq::integrate(
      x.matrix(), (x.col(0) * x.col(2).square() + x.col(1).square()).matrix(), inputs);
  const double truth = 9 * std::exp(0.32) + 1.4;
  CHECK(gap(estimate.mean, truth) < 1e-7 * truth);
  CHECK(holds(estimate, truth));
}

TEST_CASE("rows spaced by logarithms are integrated in logarithms", "[ensemble]") {
  const Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(40, std::log(1e-2), std::log(1e3)).exp();
  const bq::Estimate estimate =
      bq::integrate(x.matrix(), (1 + x).pow(-2).matrix(), bq::Lebesgue{1e-2, 1e3});
  const double truth = 1 / 1.01 - 1 / 1001.0;
  check_mentions(estimate.kernel, "logarithmic inputs");
  CHECK(gap(estimate.mean, truth) < std::min(1e-4, 3 * estimate.sd));
}

TEST_CASE("a singularity just beyond an input's range is found", "[ensemble]") {
  const Matrix x = points(unit_cube(2), 150, GENERATE(1U, 2U));
  const Eigen::ArrayXd logs = (1.003 - x.col(1).array()).log();
  const bq::Estimate estimate = bq::integrate(x, (logs * x.col(0).array()).matrix(), unit_cube(2));
  const double truth = (1.003 * std::log(1.003) - 0.003 * std::log(0.003) - 1) / 2;
  check_mentions(estimate.kernel, "logarithmic distances");
  CHECK(gap(estimate.mean, truth) < std::min(1e-5, 4 * estimate.sd));
}

TEST_CASE("a few rows that break a large table's pattern are not overlooked", "[ensemble]") {
  const Matrix x = points(unit_cube(2), 30'000, 1, Design::random);
  const Eigen::ArrayXd distances = (x.array() - 0.5).abs().rowwise().maxCoeff();
  const Vector y = x.rowwise().sum().array() + (distances < 0.006).cast<double>();
  CHECK(holds(bq::integrate(x, y, unit_cube(2)), 1 + 0.012 * 0.012));
}

TEST_CASE("an oscillation too fast for a kernel is found", "[ensemble]") {
  const Vector frequencies = vec({7, -4, 9, 5});
  const Matrix x = points(unit_cube(4), 300, 1, Design::random);
  const bq::Estimate estimate = bq::integrate(x, (x * frequencies).array().cos(), unit_cube(4));
  const Eigen::ArrayXd halves = frequencies / 2;
  CHECK(gap(estimate.mean, std::cos(halves.sum()) * (halves.sin() / halves).prod()) < 1e-9);
}

TEST_CASE("stating what is true keeps the members and the accuracy", "[ensemble]") {
  const problems::Problem problem = problems::genz(GENERATE(1U, 4U, 5U), 3, 7);
  // The slightest change can give a polynomial other terms, so one design's sd says little.
  double product_of_ratios = 1;
  for (const std::uint64_t seed : {1U, 2U, 3U}) {
    const Matrix x = points(problem.measure, 128, seed);
    const Vector y = values(problem.f, x);
    const bq::Estimate plain = bq::integrate(x, y, problem.measure);
    const bq::Estimate no_noise = bq::integrate(x, y, problem.measure, {.noise_variance = 0});
    CHECK(no_noise.mean == plain.mean);
    CHECK(no_noise.fit.noise_variance == 0);
    const bq::Estimate one_length = bq::integrate(
        x, y, problem.measure, {.fixed_lengthscales = {{0, plain.fit.lengthscales[0]}}});
    CHECK(gap(one_length.fit.lengthscales[0] / plain.fit.lengthscales[0], 1) < 1e-9);
    CHECK(gap(one_length.mean, problem.truth) < gap(plain.mean, problem.truth) + plain.sd);
    product_of_ratios *= one_length.sd / plain.sd;
  }
  CHECK(std::cbrt(product_of_ratios) < 2);
}

TEST_CASE("a row past the exact solver's size loses no member", "[ensemble]") {
  const Matrix x = points(unit_cube(5), 4097, 1, Design::random);
  const bq::Estimate estimate =
      bq::integrate(x, (3 * x.rowwise().sum()).array().exp(), unit_cube(5));
  check_mentions(estimate.kernel, "of the logarithm");
  CHECK(gap(estimate.mean / std::pow(std::expm1(3) / 3, 5), 1) < 1e-9);
}

TEST_CASE("a nearly flat kernel loses nothing to a low-rank solver", "[ensemble]") {
  const auto f = [](const Vector& p) { return std::sin(3 * p[0]) + p[1]; };
  const Matrix x = bq::Random(1).uniforms(6000, 2);
  const Vector y = values(f, x) + 0.1 * bq::Random(2).normals(x.rows());
  const bq::Estimate estimate =
      bq::integrate(x, y, unit_cube(2), {.model = {.kernel = bq::NamedKernel("matern52")}});
  CHECK(gap(estimate.mean, (1 - std::cos(3.0)) / 3 + 0.5) < 3 * estimate.sd);
  CHECK(estimate.sd < 1.5 * 0.1 / std::sqrt(6000.0));
}

TEST_CASE("a jump along a curve is not blurred", "[ensemble]") {
  const auto f = [](const Vector& p) {
    return p[2] + ((p.head(2).array() - 0.5).square().sum() < 0.12 ? 3 - p[0] : 0);
  };
  const Matrix x = points(unit_cube(3), 150, 1);
  const bq::Surrogate fitted = bq::fit(x, values(f, x), unit_cube(3));
  check_mentions(fitted.members().front().name, "two regimes");
  CHECK(holds(fitted.integral(), 0.5 + 2.5 * 0.12 * std::numbers::pi));
  const Matrix fresh = points(unit_cube(3), 400, 2);
  const Vector errors = (fitted.predict(fresh).mean - values(f, fresh)).cwiseAbs();
  CHECK(problems::median({errors.begin(), errors.end()}) < 0.03);
}
