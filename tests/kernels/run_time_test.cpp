#include "support/testing.hpp"

namespace {

template <class K>
void check_alike_at_run_time(const K& kernel) {
  const bq::NamedKernel named = bq::run_time_kernel(kernel, 2);
  const Matrix x = points(unit_cube(2), 8, 1);
  CAPTURE(named.name());
  CHECK(named.name() == kernel.name());
  CHECK(gap(gram_of(named.scaled(3), x), 3 * gram_of(kernel, x)) < 1e-13);
  const bq::Embedding typed = bq::embed(kernel, unit_cube(2));
  const bq::Embedding erased = bq::embed(named, bq::RunTimeMeasure(unit_cube(2)));
  CHECK(erased.method() == typed.method());
  CHECK(gap(erased.at(x), typed.at(x)) < 1e-13);
}

}  // namespace

TEST_CASE("an expression that is built at run time can do what its type can", "[kernels]") {
  const bq::Rbf smooth{0.5, {.variance = 2}};
  check_alike_at_run_time(smooth * bq::Rbf{{1, 2}});
  check_alike_at_run_time((smooth + bq::Matern32{0.3}) * bq::Rbf{2});
  check_alike_at_run_time(smooth * bq::Periodic{1, {.period = 0.7}} + bq::Brownian{});

  const Matrix x = points(unit_cube(2), 8, 1);
  const auto sum = bq::run_time_kernel(bq::NamedKernel("rbf") + bq::NamedKernel("matern32"), 2);
  CHECK(gap(bq::sample(sum, x, {}, bq::Rff{}).y,
            bq::sample(bq::Rbf{} + bq::Matern32{}, x, {}, bq::Rff{}).y) < 1e-12);
}

TEST_CASE("what a type would not compile with is refused at run time", "[kernels]") {
  const bq::NamedKernel drifting = bq::run_time_kernel(bq::Rbf{} + bq::Brownian{}, 2);
  CHECK_ERROR("stationary", bq::embed(drifting, unit_cube(2), bq::Fft{}));
  CHECK_ERROR("spectral density", bq::sample(drifting, Matrix::Ones(1, 2), {}, bq::Rff{}));
  CHECK_ERROR("must have 1 or 3", bq::run_time_kernel(bq::Rbf{{1, 2}}, 3));

  const bq::RunTimeMeasure ramp(bq::Density{[](const Vector& x) { return x[0]; }, 0, 1});
  CHECK_ERROR("can be sampled", bq::embed(bq::Rbf{}, ramp, bq::MonteCarlo{}));
  CHECK_ERROR("closed form", bq::embed(bq::Rbf{}, ramp, bq::Analytic{}));
  CHECK_ERROR("unit cube", ramp.from_unit_cube(vec(0.5)));
  CHECK_ERROR("unit cube", bq::Joint(ramp, unit_cube(1)));
}
