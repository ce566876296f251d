// A host's own types and arithmetic. This file is also built with -ffast-math, and with Eigen's
// default made row-major under -frounding-math, so it keeps to Eigen::MatrixXd.

#include "support/testing.hpp"

namespace {

using HostMatrix = Eigen::MatrixXd;

/// Made at run time, as a failed simulation would make it.
double not_a_number() { return std::stod("nan"); }

struct OperatorOfNans {
  struct Means {
    [[nodiscard]] static Vector at(const HostMatrix& x) {
      return Vector::Constant(x.rows(), not_a_number());
    }
    [[nodiscard]] static double total() { return not_a_number(); }
    [[nodiscard]] static double error() { return 0; }
  };
  [[nodiscard]] static Means embed(const bq::Rbf& /*kernel*/, const bq::Uniform& /*measure*/) {
    return {};
  }
};

}  // namespace

TEST_CASE("a NaN or an infinity is refused, whatever the host's arithmetic", "[host]") {
  const double bad = GENERATE(not_a_number(), std::stod("inf"));
  const bq::Uniform square{{0, 0}, {1, 1}};
  const HostMatrix x = bq::sobol_design(square, 12);
  const Vector y = x.col(0);
  // So that the host's copies of these are in the program, for the linker to choose.
  CHECK((x.allFinite() && y.allFinite() && std::isfinite(y[0])));
  HostMatrix bad_x = x;
  Vector bad_y = y;
  bad_x(3, 1) = bad_y[5] = bad;

  CHECK_ERROR("in row 3, column 1", bq::integrate(bad_x, y, square));
  CHECK_ERROR("in row 5", bq::integrate(x, bad_y, square));
  CHECK_ERROR("in row 5", bq::Estimator{bq::Rbf{}, square}.condition(x, bad_y));
  CHECK_ERROR("in row 3", bq::embed(bq::Rbf{}, square).at(bad_x));
  CHECK_ERROR("noise_variance", bq::integrate(x, y, square, {.noise_variance = bad}));
  CHECK_ERROR("must be", bq::Rbf{bad});
  CHECK_ERROR("must be finite", bq::Gaussian{bad, 1});
  CHECK_ERROR("must be finite", marginal::lognormal(bad, 1));
  CHECK_ERROR("the kernel's value", bq::sample([=](const Vector&, const Vector&) { return bad; }, x,
                                               {.noise_variance = 1}));
  CHECK_ERROR("the density is",
              bq::embed(bq::Rbf{}, bq::Density{[=](const Vector&) { return bad; }, 0, 1}));
  CHECK_ERROR("one finite value", bq::embed(bq::Rbf{}, square, OperatorOfNans{}).at(x));
  CHECK_ERROR("it returned",
              bq::integrate([=](const Vector&) { return bad; }, square, {.max_evaluations = 9}));
}

TEST_CASE("kernels that the host compiles match their formulas", "[host]") {
  const auto kernel = bq::Rbf{0.3} * bq::Periodic{1.5, {.period = 0.7}} + bq::Matern32{0.2};
  for (const double lag : Vector(Vector::LinSpaced(66, 0, 8.9))) {
    const double t = std::sqrt(3.0) * lag / 0.2;
    const double periodic = 2 * std::pow(std::sin(std::numbers::pi * lag / 0.7) / 1.5, 2);
    const double expected = std::exp(-lag * lag / 0.18 - periodic) + (1 + t) * std::exp(-t);
    CHECK(gap(kernel(vec(lag), vec(0)) / expected, 1) < 1e-13);
  }
  CHECK(gap(bq::embed(bq::Rbf{0.5} * bq::Rbf{1e9}, bq::Gaussian{0, 1}, bq::MonteCarlo{}).total(),
            1.0 / 3) < 5e-3);
}

TEST_CASE("the host's matrices go in and come out by rows and columns", "[host]") {
  const bq::Uniform box{{0, 0, 0}, {1, 2, 3}};
  const HostMatrix x = bq::sobol_design(box, 200);
  const auto f = [](const HostMatrix& at) -> Vector {
    return at.col(0).array().sin() + at.col(1).array() * at.col(2).array();
  };
  const double truth = 1 - std::cos(1.0) + 1.5;

  HostMatrix gram(20, 20);
  for (Index i = 0; i < gram.size(); ++i) {
    gram(i / 20, i % 20) = std::exp(-(x.row(i / 20) - x.row(i % 20)).squaredNorm() / 2);
  }
  const HostMatrix few = x.topRows(20);
  const Vector weights = bq::Estimator{bq::Rbf{1}, box}.condition(few, f(few)).weights();
  CHECK(gap(gram * weights, bq::embed(bq::Rbf{1}, box).at(few)) < 1e-13);

  const bq::Surrogate surrogate = bq::fit(x, f(x), box);
  const HostMatrix elsewhere = bq::sobol_design(box, 5, 1);
  CHECK(gap(surrogate.integral().mean, truth) < 1e-9);
  CHECK(gap(surrogate.predict(elsewhere).mean, f(elsewhere)) < 1e-9);
  CHECK(gap(bq::Estimator{bq::Rbf{2}, box,
                          bq::Nystrom{{.inducing_points = HostMatrix(x.topRows(80))}}}
                .condition(x, f(x), {.noise_variance = 1e-8})
                .estimate()
                .mean,
            truth) < 1e-3);
  CHECK(gap(surrogate.integral(bq::Samples{elsewhere}).mean, f(elsewhere).mean()) < 1e-9);
}

TEST_CASE("values of zero are not below zero, though a host flushes tiny numbers", "[host]") {
  const bq::Uniform square{0, {1, 1}};
  const Matrix x = bq::sobol_design(square, 128);
  const Vector y = (x.col(0).array() > 0.7).select(1 + x.col(1).array(), 0);
  CHECK(bq::fit(x, y, square).probability_below(0).value < 0.002);
}
