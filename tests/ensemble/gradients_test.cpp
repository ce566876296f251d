#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/kernels/matrices/tiled.hpp>

#include "calibration/trials.hpp"
#include "problems/cheap_data.hpp"
#include "support/testing.hpp"

namespace {

constexpr double no_slope = std::numeric_limits<double>::quiet_NaN();

/// A problem's values and gradients at Sobol points.
struct SlopedRuns {
  SlopedRuns(problems::Problem given, Index rows, std::uint64_t seed)
      : problem(std::move(given)),
        x(points(problem.measure, rows, seed)),
        y(values(problem.f, x)),
        slopes(problems::gradients(problem.f, x, problems::input_widths(problem.measure))) {}

  [[nodiscard]] bq::Estimate with(const Matrix& gradients) const {
    return bq::integrate(x, y, problem.measure,
                         {.input_names = {"a", "b", "c", "d"}, .gradients = gradients});
  }

  problems::Problem problem;
  Matrix x;
  Vector y;
  Matrix slopes;
};

std::string contradiction_in(const bq::Estimate& estimate) {
  for (const bq::Warning& warning : estimate.warnings) {
    if (warning.code == "gradients_contradict") {
      return warning.message;
    }
  }
  return "";
}

}  // namespace

TEST_CASE("the covariances of slopes are the kernel's derivatives", "[ensemble]") {
  const bq::Numbers lengths{0.7, 1.3};
  const Matrix x{{0.2, 0.9}, {0.6, 0.4}};
  for (const detail::AnyKernel& kernel : {detail::AnyKernel(bq::Rbf{lengths, {2}}, 2),
                                          {bq::Matern52{lengths}, 2},
                                          {bq::Matern32{lengths}, 2},
                                          {bq::ProductMatern52{lengths}, 2},
                                          {bq::AnovaRbf{lengths, {.effect = {0.3, 2}}}, 2},
                                          {bq::AnovaMatern32{lengths, {.effect = 0.5}}, 2}}) {
    CAPTURE(kernel.name());
    // The value, and then each slope, at each point; and the same by central differences.
    constexpr double step = 1e-4;
    Matrix stacked(6, 4);
    Matrix moved(12, 2);
    Matrix differences = Matrix::Zero(6, 12);
    for (Index i = 0; i < 6; ++i) {
      const Index axis = i % 3 - 1;
      stacked.row(i) << x.row(i / 3), static_cast<double>(axis), 1;
      moved.middleRows(2 * i, 2) = x.row(i / 3).replicate(2, 1);
      differences.block(i, 2 * i, 1, 2) =
          axis < 0 ? row({0.5, 0.5}) : Matrix(row({1, -1}) / (2 * step));
      if (axis >= 0) {
        moved.block(2 * i, axis, 2, 1) += vec({step, -step});
      }
    }
    const detail::AnyKernel joint(detail::Differentiated(kernel, 1e-12), 4);
    const Matrix expected = differences.lazyProduct(detail::cross_covariance(kernel, moved, moved))
                                .eval()
                                .lazyProduct(differences.transpose());
    CHECK(gap(detail::cross_covariance(joint, stacked, stacked), expected) < 3e-3);

    const Matrix weights = bq::Random(1).normals(6, 6);
    const auto total = [&](const Vector& parameters) {
      return detail::cross_covariance(joint.with_parameters(parameters), stacked, stacked)
          .cwiseProduct(weights)
          .sum();
    };
    CHECK(gap(joint.weighted_gradient(stacked, stacked, weights),
              numerical_gradient(total, detail::values_of(joint.parameters()))) < 1e-5);
  }
}

const Trials gradient_trials("gradients cut the error, even if some are missing or inexact", [] {
  problems::Tally exact;
  problems::Tally partial;
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const SlopedRuns runs(problems::sine_and_product(), 16, seed);
    const double alone = runs.with(Matrix()).mean;
    const bq::Estimate estimate = runs.with(runs.slopes);
    CHECK(contradiction_in(estimate).empty());
    exact.add(estimate, alone, runs.problem.truth);
    Matrix some = runs.slopes.array() * (1 + 0.01 * bq::Random(seed).normals(16, 4).array());
    some.topRows(3).setConstant(no_slope);
    some(5, 2) = no_slope;
    partial.add(runs.with(some), alone, runs.problem.truth);
  }
  CHECK(5 * problems::median(exact.errors) < problems::median(exact.plain_errors));
  CHECK(2 * problems::median(partial.errors) < problems::median(partial.plain_errors));
  exact.add(partial);
  return exact;
});

TEST_CASE("gradients pass through normal scores and the logarithm", "[ensemble]") {
  const bq::Independent measure{marginal::lognormal(0, 0.5), marginal::lognormal(1, 0.4)};
  const Matrix x = points(measure, 12, 3);
  const Vector y = x.col(0).array().pow(1.5) / x.col(1).array();
  const Matrix slopes = y.asDiagonal() * x.cwiseInverse() * vec({1.5, -1}).asDiagonal();
  const bq::Surrogate fitted = bq::fit(x, y, measure, {.gradients = slopes});
  const double truth = std::exp(detail::square(0.75) / 2 - 1 + 0.08);
  check_mentions(fitted.members().front().name, "with gradients");
  CHECK(gap(fitted.integral().mean, truth) < 1e-3);
  CHECK(gap(fitted.predict(row({2, 2})).mean[0], std::sqrt(2)) < 1e-3);
  CHECK(gap(fitted.quantile(0.5).value, std::exp(-1)) < 2e-3);
}

TEST_CASE("gradients that contradict the values are named, and left out", "[ensemble]") {
  const SlopedRuns runs(problems::sine_and_product(), 24, 1);
  const auto check_named = [&](const Matrix& wrong, const std::string& part) {
    const bq::Estimate estimate = runs.with(wrong);
    check_mentions(contradiction_in(estimate), part);
    CHECK(gap(estimate.mean, runs.problem.truth) < 3 * estimate.sd);
  };
  check_named(runs.slopes * vec({1, -1, 1, 1}).asDiagonal(), "'b' were multiplied by about -");
  check_named(runs.slopes * vec({1, 1, 1, 1000}).asDiagonal(), "'d' were multiplied by about 0.00");
  check_named(runs.slopes(Eigen::indexing::all, std::vector{2, 1, 0, 3}),
              "'a' and 'c' were exchanged");
}

TEST_CASE("gradients past the budget are thinned, and unusable ones refused", "[ensemble]") {
  const SlopedRuns runs(problems::sine_and_product(), 40, 2);
  const auto with = [&](bq::IntegrateOptions options, const Matrix& gradients) {
    options.gradients = gradients;
    return bq::integrate(runs.x, runs.y, runs.problem.measure, options);
  };
  const bq::Estimate thinned = with({.memory_budget = 400'000}, runs.slopes);
  CHECK(warns(thinned, "gradients_thinned"));
  CHECK(gap(thinned.mean, runs.problem.truth) < 3 * thinned.sd);

  CHECK_ERROR("gradients is 40 x 3", with({}, runs.slopes.leftCols(3)));
  CHECK_ERROR("gradients(0, 0) is inf", with({}, Matrix::Constant(40, 4, detail::infinity)));
  CHECK_ERROR("matern12 cannot use them",
              with({.model = {.kernel = bq::NamedKernel("matern12")}}, runs.slopes));
  CHECK_ERROR("low-rank", with({.model = {.method = bq::Method::nystrom}}, runs.slopes));
  const bq::Independent kinds{marginal::categorical({1, 1})};
  const Matrix codes = bq::sobol_design(kinds, 8);
  CHECK_ERROR("categorical", bq::integrate(codes, codes, kinds, {.gradients = codes}));
}

TEST_CASE("a stated lengthscale leaves the other inputs' active directions in", "[ensemble]") {
  const Matrix x = bq::sobol_design(unit_cube(5), 24);
  const Vector direction = vec({1, -2, 1.5, 1, 0});
  const Eigen::ArrayXd ridge = x * direction;
  const Vector y = (2 * ridge).tanh();
  const Matrix slopes = (2 * (1 - y.array().square())).matrix() * direction.transpose();
  const bq::Estimate e =
      bq::integrate(x, y, unit_cube(5), {.fixed_lengthscales = {{4, 10}}, .gradients = slopes});
  check_mentions(e.kernel, "active directions");
}
