#include "support/kernels.hpp"

TEST_CASE("the likelihood's gradient is true, for fitted and for given noise", "[models]") {
  const Matrix x = bq::Random(1).uniforms(40, 2);
  const Vector y = bq::Random(2).normals(40);
  const std::vector<bq::FitOptions> settings{
      {},
      {.noise_variance = Vector::LinSpaced(40, 0.1, 1)},
      {.noise_variance = 0.3, .learn_mean_and_amplitude = false}};
  for (const bq::FitOptions& options : settings) {
    const detail::Observations data = detail::standardised_observations(x, y, options, 2);
    for (const detail::AnyKernel& kernel :
         {detail::AnyKernel(bq::Matern52{{0.4, 0.9}, {2}}, 2),
          detail::AnyKernel(bq::Brownian{} + bq::AnovaRbf{}, 2)}) {
      const Vector at = detail::join(detail::values_of(kernel.parameters()), vec(-1.5));
      const auto loss = [&](const Vector& p, Vector* gradient) {
        return detail::exact_likelihood(kernel.with_parameters(p.head(p.size() - 1)),
                                        p[p.size() - 1], data, gradient);
      };
      Vector gradient;
      loss(at, &gradient);
      CHECK(gap(gradient,
                numerical_gradient([&](const Vector& p) { return loss(p, nullptr); }, at)) < 1e-6);
    }
  }
}

TEST_CASE("a fit recovers the process that made the data", "[models]") {
  const Matrix x = points(bq::Uniform{0, {1, 100}}, 500, 1);
  const Vector y = 50 + bq::sample(bq::Matern52{{0.15, 30}, {.variance = 9}}, x,
                                   {.noise_variance = 0.04, .seed = 1})
                            .y.array();
  const bq::Estimator estimator{bq::Matern52{}, bq::Uniform{0, {1, 100}}};
  for (const auto& fitted : {estimator.fit(x, y), estimator.fit(x, y, {.noise_variance = 0.04})}) {
    CHECK(gap(fitted.kernel().lengthscales().cwiseQuotient(vec({0.15, 30})), vec({1, 1})) < 0.25);
    CHECK(gap(std::log(fitted.kernel().variance() / 9), 0) < 0.9);
    CHECK(gap(fitted.estimate().fit.noise_variance, 0.04) < 0.01);
    CHECK(gap(fitted.estimate().fit.leave_one_out_coverage, 0.95) < 0.03);
    CHECK(gap(fitted.weights().sum(), 1) < 1e-10);
    CHECK(gap(fitted.weights().dot(y), fitted.estimate().mean) < 1e-9);
  }
  CHECK(estimator.fit(x, y).estimate().degrees_of_freedom == 499);
  CHECK(gap(estimator.fit(x, y, {.fixed_lengthscales = {{1, 12.0}}}).kernel().lengthscales()[1],
            12) < 1e-12);
  CHECK(warns(estimator.fit(x, y, {.optimiser = bq::Bfgs{1}}).estimate(), "not_converged"));
}

TEST_CASE("leave-one-out predictions are those of leaving one out", "[models]") {
  const Matrix x = points(unit_cube(1), 12, 3);
  const Vector y = (5 * x).array().sin() + 0.1 * bq::Random(1).normals(12).array();
  const auto fitted = bq::Estimator{bq::Matern32{}, unit_cube(1)}.fit(x, y);
  // A large constant term stands for the unknown mean.
  const auto without_last =
      bq::Estimator{fitted.kernel() + bq::Constant{1e6}, unit_cube(1)}.condition(
          x.topRows(11), y.head(11), {.noise_variance = fitted.estimate().fit.noise_variance});
  CHECK(gap(without_last.predict(x.bottomRows(1)).mean[0], fitted.leave_one_out().mean[11]) < 1e-6);
  CHECK(fitted.estimate().sd >=
        fitted.weights().cwiseProduct(y - fitted.leave_one_out().mean).norm());
}

TEST_CASE("every kernel can be fitted", "[models]") {
  const Matrix x = points(unit_cube(2), 48, 1);
  for (const detail::AnyKernel& kernel : every_kernel()) {
    const bq::Automatic small_grids({.memory_budget = 4U << 20U});
    const bq::Estimate estimate = bq::Estimator{bq::NamedKernel(kernel), unit_cube(2), small_grids}
                                      .fit(x, x.rowwise().sum())
                                      .estimate();
    CAPTURE(kernel.name(), estimate.sd);
    CHECK(gap(estimate.mean, 1) < std::min(3 * estimate.sd, 0.01));
  }
}

TEST_CASE("periods and frequencies are found from the data", "[models]") {
  const bq::Uniform line{0, 10};
  const Matrix x = points(line, 60, 1, Design::random);
  CHECK(gap(bq::Estimator{bq::Periodic{1, {.period = 5}}, line}
                .fit(x, (4 * x).array().sin().exp())
                .kernel()
                .periods()[0],
            detail::two_pi / 4) < 1e-7);
  CHECK(gap(bq::Estimator{bq::SpectralMixture{{1, 1, 0.5}}, line}
                .fit(x, (7 * x).array().cos())
                .kernel()
                .peaks()[0]
                .frequency.values()[0],
            7) < 1e-5);
  CHECK(bq::Estimator{OwnRbf{}, line}.fit(x, 100 * x.array().sin()).kernel().left().variance() >
        1e3);
}

TEST_CASE("the paper's protocol keeps the variance and a zero mean", "[models]") {
  const Matrix x = points(unit_cube(1), 50, 1);
  const Vector y = (12 * x).array().sin();
  const auto fitted = bq::Estimator{bq::Rbf{0.4}, unit_cube(1)}.fit(
      x, y, {.noise_variance = 0.1, .learn_mean_and_amplitude = false, .optimiser = bq::Adam{}});
  CHECK(gap(fitted.kernel().variance(), 1) < 1e-12);
  CHECK(fitted.kernel().lengthscales()[0] < 0.25);
  CHECK(gap(fitted.estimate().mean, bq::Estimator{fitted.kernel(), unit_cube(1)}
                                        .condition(x, y, {.noise_variance = 0.1})
                                        .estimate()
                                        .mean) < 1e-9);
}

TEST_CASE("a progress callback can cancel", "[models]") {
  const Matrix x = points(unit_cube(2), 32, 1);
  int calls = 0;
  CHECK_THROWS_AS(
      bq::integrate(x, x.col(0), unit_cube(2),
                    {.progress = [&](std::string_view, double) { return ++calls < 3; }}),
      bq::Cancelled);
  CHECK(calls == 3);
}
