#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>

#include "support/testing.hpp"

namespace {

void check_posterior(const bq::Estimate& estimate, double mean, double variance,
                     double tolerance = 1e-11) {
  CHECK(gap(estimate.mean, mean) < tolerance);
  CHECK(gap(estimate.sd * estimate.sd, variance) < tolerance);
}

}  // namespace

TEST_CASE("variance is not lost to rounding", "[models]") {
  const bq::Estimate estimate = bq::Estimator{bq::Rbf{1}, unit_cube(1)}
                                    .condition(Vector::LinSpaced(10, 0, 1), Vector::Ones(10))
                                    .estimate();
  CHECK(gap(estimate.mean, 1) < 1e-6);
  CHECK(estimate.sd > 0);
  CHECK(estimate.sd < 1e-5);
  CHECK(warns(bq::Estimator{bq::Rbf{1}, unit_cube(1)}
                  .condition(Vector::LinSpaced(30, 0, 1), Vector::Ones(30))
                  .estimate(),
              "jitter"));
}

TEST_CASE("repeated points, and noise for each point", "[models]") {
  const bq::Estimator estimator{bq::Rbf{1}, bq::Uniform{0, 1}};
  const Vector same = Vector::Constant(4, 0.5);
  check_posterior(estimator.condition(same, Vector::Constant(4, 2)).estimate(), 1.91970087583954,
                  0.00299724003479);
  check_posterior(
      estimator.condition(same, vec({1.9, 2.1, 1.8, 2.2}), {.noise_variance = 0.04}).estimate(),
      1.90069393647479, 0.0121191495711771);
  check_posterior(bq::Estimator{bq::Rbf{0.5}, bq::Uniform{0, 1}}
                      .condition(vec({0.25, 0.75}), vec({1, 3}), {.noise_variance = {0.01, 1}})
                      .estimate(),
                  1.23389763002066, 0.0973143767038);
}

TEST_CASE("far from the origin", "[models]") {
  const double c = GENERATE(0, 1e8, 1.7e9);
  const auto estimate = [&](const auto& op) {
    return bq::Estimator{bq::Rbf{0.5}, bq::Uniform{c, c + 1}, op}
        .condition(vec({c, c + 0.5, c + 1}), vec({1, 2, 4}))
        .estimate();
  };
  check_posterior(estimate(bq::Analytic{}), 2.22129811392954, 4.80708752242e-4);
  check_posterior(estimate(bq::Fft{}), 2.22129811392954, 4.80708752242e-4, 1e-9);
  check_posterior(estimate(bq::Nystrom{}), 2.22129811392954, 4.80708752242e-4, 1e-9);
  const bq::Estimate series = estimate(bq::Equispaced{});
  // Its normal equations are nearly singular here, and rounding alone moves the mean by 1e-5.
  CHECK(gap(series.mean, 2.22129811392954) < std::min(1e-4, series.numerical_error));
}

TEST_CASE("weights and predictions follow the textbook", "[models]") {
  const bq::Matern32 kernel{0.6, {.variance = 2}};
  const bq::Lebesgue box{0, {1, 3}};
  const Matrix all = points(box, 24, 1);
  const Matrix x = all.topRows(20);
  const Vector y = bq::Random(1).normals(20);
  const Matrix gram = gram_of(kernel, all);
  const Matrix inverse = (gram.topLeftCorner(20, 20) + 0.1 * Matrix::Identity(20, 20)).inverse();
  const auto posterior = bq::Estimator{kernel, box}.condition(x, y, {.noise_variance = 0.1});
  CHECK(gap(posterior.weights(), inverse * bq::embed(kernel, box).at(x)) < 1e-11);
  CHECK(gap(posterior.weights().dot(y), posterior.estimate().mean) < 1e-13);
  const Matrix cross = gram.bottomLeftCorner(4, 20);
  const bq::Prediction prediction = posterior.predict(all.bottomRows(4));
  CHECK(gap(prediction.mean, cross * (inverse * y)) < 1e-12);
  CHECK(gap(prediction.sd.cwiseAbs2(),
            2 - (cross * inverse).cwiseProduct(cross).rowwise().sum().array()) < 1e-12);
  const auto [lower, upper] = posterior.estimate().interval(0.95);
  CHECK(gap((upper - lower) / posterior.estimate().sd, 2 * 1.959963984540054) < 1e-12);
}

TEST_CASE("eigenvalue clipping follows the paper's Algorithm 1", "[models]") {
  const Matrix x = Vector::LinSpaced(15, 0, 1);
  const detail::Eigensystem eigen = detail::symmetric_eigensystem(gram_of(bq::Rbf{0.5}, x));
  const Vector z = bq::embed(bq::Rbf{0.5}, unit_cube(1)).at(x);
  const Vector weights =
      eigen.vectors *
      (eigen.vectors.transpose() * z).cwiseQuotient(eigen.values.cwiseMax(eigen.values[14] / 1000));
  CHECK(gap(bq::Estimator{bq::Rbf{0.5}, unit_cube(1)}
                .condition(x, x, {.clip_eigenvalues = true})
                .weights(),
            weights) < 1e-11);
}

TEST_CASE("a coarse operator cannot ruin the mean or hide its error", "[models]") {
  const Matrix x = points(unit_cube(1), 30, 1, Design::random);
  const Vector y = (4 * x).array().sin();
  const double truth = (1 - std::cos(4)) / 4;
  const auto check = [&](const auto& op, double tolerance) {
    bq::Estimate estimate = bq::Estimator{bq::Rbf{0.2}, unit_cube(1), op}
                                .condition(x, y, {.noise_variance = 1e-10})
                                .estimate();
    CAPTURE(estimate.method, estimate.sd);
    CHECK(gap(estimate.mean, truth) < std::min(4 * estimate.sd, tolerance));
    CHECK(estimate.sd < 3 * tolerance);
    return estimate;
  };
  check(bq::Fft<bq::Pchip>{{.grid = bq::FixedGrid{0, 1, 65}}}, 1e-4);
  check(bq::Fft{{.tolerance = 1e-3}}, 1e-3);
  check(bq::QuasiMonteCarlo{}, 1e-4);
  const bq::Estimate sampled = check(bq::MonteCarlo{{.samples = 20'000}}, 0.015);
  CHECK(warns(sampled, "numerical_error"));
  CHECK(gap(sampled.numerical_error * std::sqrt(20'000), 0.55) < 0.3);
  const Matrix dense = points(unit_cube(1), 200, 2, Design::random);
  const bq::Estimate loose =
      bq::Estimator{bq::Matern52{1}, unit_cube(1), bq::Separable{{.tolerance = 1e-3}}}
          .condition(dense, (4 * dense).array().sin())
          .estimate();
  CHECK(gap(loose.mean, truth) < std::min(2 * loose.sd, 0.05));
}

TEST_CASE("bad data are refused, naming the argument", "[models]") {
  const bq::Estimator estimator{bq::Rbf{}, unit_cube(1)};
  const Vector x = vec({0.1, 0.5, 0.9});
  CHECK_ERROR("y is nan in row 1", estimator.condition(x, vec({1, std::nan(""), 2})));
  CHECK_ERROR("x is inf in row 2", estimator.fit(vec({0, 1, detail::infinity}), x));
  CHECK_ERROR("x has 3 rows and y has 2", estimator.condition(x, vec({1, 2})));
  CHECK_ERROR("x has 2 columns, but must have 1", estimator.condition(x.replicate(1, 2), x));
  CHECK_ERROR("empty", estimator.condition(Matrix(0, 1), Vector()));
  CHECK_ERROR("noise_variance has 2 values", estimator.condition(x, x, {.noise_variance = {1, 2}}));
  CHECK_ERROR("noise_variance is -1", estimator.fit(x, x, {.noise_variance = -1}));
  CHECK_ERROR("at least 2 points", estimator.fit(vec(0.5), vec(1)));
  CHECK_ERROR("probability is 1", estimator.condition(x, x).estimate().interval(1));
  CHECK_ERROR("names axis 3", estimator.fit(x, x, {.fixed_lengthscales = {{3, 1.0}}}));
  const Vector many = Vector::LinSpaced(200'000, 0, 1);
  CHECK_ERROR("use SparseSpectrum, Nystrom or Equispaced", estimator.condition(many, many));
  CHECK_ERROR("use SparseSpectrum, Nystrom or Equispaced", estimator.fit(many, many));
}
