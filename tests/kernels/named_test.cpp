#include "support/testing.hpp"

TEST_CASE("a kernel chosen by name is the kernel of that type", "[kernels]") {
  const Vector a = vec({0.1, 0.7});
  const Vector b = vec({0.5, 0.2});
  const bq::NamedKernel named("matern32", {0.5, 2});
  const double r = std::sqrt(3 * (0.64 + 0.0625));
  CHECK(gap(named(a, b), (1 + r) * std::exp(-r)) < 1e-14);
  CHECK(gap(named.scaled(3)(a, b), 3 * named(a, b)) < 1e-14);
  CHECK(gap(bq::NamedKernel("periodic", 1, {.period = 0.1})(a, b), 1) < 1e-13);
  CHECK(gap(bq::embed(named, unit_cube(2)).total(),
            bq::embed(bq::Matern32{{0.5, 2}}, unit_cube(2)).total()) < 1e-14);
  for (const std::string& name : bq::NamedKernel::names()) {
    CHECK(bq::NamedKernel(name).name() == name);
  }
  CHECK_ERROR("choose from rbf", bq::NamedKernel("gauss"));
}

TEST_CASE("a kernel chosen by name is fitted and sampled", "[kernels]") {
  const Matrix x = points(unit_cube(2), 64, 1);
  const bq::NamedKernel named("rbf", 0.5);
  const auto draw =
      bq::sample_with_integral(named, unit_cube(2), x, 1, {.noise_variance = 1e-4})[0];
  CHECK(gap(draw.y,
            bq::sample_with_integral(bq::Rbf{0.5}, unit_cube(2), x, 1, {.noise_variance = 1e-4})[0]
                .y) == 0);
  const bq::Estimate estimate = bq::Estimator{named, unit_cube(2)}.fit(x, draw.y).estimate();
  CHECK(gap(estimate.mean, draw.integral) < 4 * estimate.sd);
}

TEST_CASE("a kernel chosen by name is scaled once, however many variances it has", "[kernels]") {
  const Vector a = vec({0.1, 0.7});
  const Vector b = vec({0.15, 0.72});
  for (const std::string& name : bq::NamedKernel::names()) {
    const bq::NamedKernel named(name);
    CAPTURE(name);
    CHECK(gap(named.scaled(3)(a, b), 3 * named(a, b)) < 1e-14);
  }
}
