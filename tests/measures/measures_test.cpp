#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/exponential.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/dense.hpp>

#include "support/testing.hpp"

static_assert(bq::DensityMeasure<bq::Gaussian> && bq::QuantileMeasure<bq::Gaussian> &&
              bq::CharacteristicMeasure<bq::Gaussian> && bq::ProductMeasure<bq::Gaussian>);
static_assert(bq::DensityMeasure<bq::Density> && !bq::SampleableMeasure<bq::Density> &&
              !bq::DensityMeasure<bq::Samples>);

TEST_CASE("every marginal's rule has the known mean and variance", "[measures]") {
  struct Known {
    bq::Marginal marginal;
    double mean;
    double variance;
  };
  const double hazard = detail::normal_density(8) / detail::normal_cdf(-8);
  const std::vector<Known> all{
      {marginal::uniform(1, 4), 2.5, 0.75},
      {marginal::normal(-2, 3), -2, 9},
      {marginal::lognormal(0, 0.5), std::exp(0.125), std::expm1(0.25) * std::exp(0.25)},
      {marginal::beta(0.3, 0.2), 0.6, 0.16},
      {marginal::beta(2, 2, 1, 3), 2, 0.2},
      {marginal::gamma(0.4, 2), 0.8, 1.6},
      {marginal::exponential(4), 0.25, 0.0625},
      {marginal::weibull(2, 1), std::tgamma(1.5), 1 - std::numbers::pi / 4},
      {marginal::triangular(1, 2, 4), 7.0 / 3, 7.0 / 18},
      {marginal::truncated_normal(0, 1, 8, detail::infinity), hazard,
       1 + 8 * hazard - hazard * hazard},
      {marginal::student_t(9, 1, 2), 1, 36.0 / 7},
      {marginal::custom(boost::math::exponential(2)), 0.5, 0.25},
      {marginal::custom({[](double x) { return x > 0 && x < 1 ? 2 * x : 0; },
                         [](double x) { return std::clamp(x * std::abs(x), 0.0, 1.0); },
                         [](double p) { return std::sqrt(p); }}),
       2.0 / 3, 1.0 / 18}};
  for (const Known& known : all) {
    CAPTURE(known.mean);
    const detail::LocalLaw& law = detail::local_law(known.marginal);
    const detail::LineRule rule = law.panels().cut_at({});
    const Eigen::ArrayXd nodes = vec(rule.nodes).array() + law.location;
    CHECK(gap((vec(rule.weights).array() * nodes).sum(), known.mean) < 1e-10);
    CHECK(gap((vec(rule.weights).array() * (nodes - known.mean).square()).sum(), known.variance) <
          1e-8);
    CHECK(gap(known.marginal.cdf(known.marginal.quantile(0.3)), 0.3) < 1e-12);
  }
}

TEST_CASE("quantiles and densities hold far in a tail", "[measures]") {
  // The cdf of beta(0.5, 2) starts as 1.5 sqrt(x).
  CHECK(gap(marginal::beta(0.5, 2).quantile(1e-16) / std::pow(1e-16 / 1.5, 2), 1) < 1e-13);
  CHECK(marginal::weibull(500, 1).density(5) == 0);
  CHECK(gap(bq::embed(bq::Rbf{1}, bq::Independent{marginal::weibull(500, 1)}).total(), 1) < 1e-5);

  const double shape = GENERATE(0.5, 2.0, 5.0, 500.0, 1e4);
  CAPTURE(shape);
  for (const bq::Marginal& law : {marginal::beta(shape, 0.5), marginal::beta(shape, 2),
                                  marginal::gamma(shape, 1), marginal::weibull(shape, 1),
                                  marginal::student_t(2 * shape), marginal::lognormal(0, 1 / shape),
                                  marginal::custom(boost::math::beta_distribution(shape, 2.0))}) {
    for (const double p : {1e-100, 1e-30, 1e-16, 1e-8, 1 - 1e-8, 1 - 0x1p-53}) {
      const double x = law.quantile(p);
      const double slack = 1e-9 * std::min(p, 1 - p) + 4e-16 * p;
      CAPTURE(p, x);
      CHECK(law.cdf(x - 1e-10 * std::abs(x)) <= p + slack);
      CHECK(law.cdf(x + 1e-10 * std::abs(x)) >= p - slack);
    }
    for (const double x : {-1e300, 1e-300, 0.5, 2.0, 1e10, 1e300}) {
      CHECK((law.density(x) >= 0 && law.density(x) < detail::infinity));
    }
  }
}

TEST_CASE("characteristic functions match their closed forms", "[measures]") {
  using namespace std::complex_literals;
  for (const double w : {0.0, -0.7, 13.0, 400.0}) {
    CAPTURE(w);
    CHECK(std::abs(bq::Independent{marginal::gamma(0.7, 2)}.characteristic(vec(w)) -
                   std::pow(1.0 - 2i * w, -0.7)) < 1e-8);
    CHECK(std::abs(bq::Independent{marginal::student_t(1, 3, 1)}.characteristic(vec(w)) -
                   std::exp(3i * w - std::abs(w))) < 1e-8);
  }
  CHECK(gap(bq::Uniform{1, 3}.characteristic(vec(2)).imag(),
            simpson([](double x) { return std::sin(2 * x) / 2; }, 1, 3)) < 1e-13);
  CHECK(std::abs(bq::Samples{vec({0, 1}), {3, 1}}.characteristic(vec(2)) -
                 (0.75 + 0.25 * std::exp(2i))) < 1e-15);
}

TEST_CASE("a Gaussian takes its covariance in every form", "[measures]") {
  const Matrix diagonal = vec({1, 4}).asDiagonal();
  CHECK(gap(bq::Gaussian{0, {1, 4}}.covariance(), diagonal) == 0);
  CHECK(gap(bq::Gaussian{{0, 0}, {{1, 0}, {0, 4}}}.covariance(), diagonal) == 0);
  CHECK(gap(bq::Gaussian{Vector::Zero(2), vec({1, 4}).asDiagonal()}.covariance(), diagonal) == 0);
  CHECK(gap(bq::Gaussian{{0, 0}, 4}.covariance(), 4 * Matrix::Identity(2, 2)) == 0);
  CHECK(bq::Gaussian{0, diagonal}.factors());

  const bq::Gaussian correlated{{1, 2}, {{2, 1}, {1, 1}}};
  CHECK_FALSE(correlated.factors());
  CHECK(gap(correlated.density(vec({2, 2})), std::exp(-0.5) / detail::two_pi) < 1e-15);
  const Matrix draws = detail::centred(bq::sobol_design(correlated, 16384), correlated.mean());
  CHECK(gap(detail::transpose_times(draws, draws) / 16384, correlated.covariance()) < 5e-3);
}

TEST_CASE("mixtures and weighted samples are drawn in proportion", "[measures]") {
  const bq::GaussianMixture mixture{{bq::Gaussian{-2, 1}, bq::Gaussian{4, 0.25}}, {1, 3}};
  CHECK(gap(bq::sobol_design(mixture, 4096).mean(), 2.5) < 2e-3);
  CHECK(gap(simpson([&](double x) { return x * mixture.density(vec(x)); }, -12, 12), 2.5) < 1e-11);
  CHECK(gap(bq::sobol_design(bq::Samples{vec({1, 5, 9}), {1, 0, 3}}, 64).mean(), 7) < 1e-13);
}

TEST_CASE("bad measures are refused with the cause", "[measures]") {
  CHECK_ERROR("on axis 1 lower is 3 and upper is 2", bq::Uniform{{0, 3}, {1, 2}});
  CHECK_ERROR("lower has 2 values", bq::Uniform{{0, 0}, {1, 1, 1}});
  CHECK_ERROR("upper is inf", bq::Lebesgue{0, detail::infinity});
  CHECK_ERROR("not positive definite", bq::Gaussian{{0, 0}, {{1, 2}, {2, 1}}});
  CHECK_ERROR("not positive definite", bq::Gaussian{{0, 0}, {{0.1, 0.3}, {0.3, 0.9}}});
  CHECK_ERROR("symmetric", bq::Gaussian{{0, 0}, {{1, 0.5}, {0, 1}}});
  CHECK_ERROR("must be 3 x 3", bq::Gaussian{{0, 0, 0}, Matrix::Identity(2, 2)});
  CHECK_ERROR("sigma is -1", marginal::lognormal(0, -1));
  CHECK_ERROR("mode is 5", marginal::triangular(0, 5, 1));
  CHECK_ERROR("too narrow", marginal::truncated_normal(0, 1e20, 1, 2));
  CHECK_ERROR("disagree", marginal::custom({[](double) { return 2.0; }, [](double x) { return x; },
                                            [](double p) { return p; }}));
  CHECK_ERROR("weights[1] is -1", bq::Samples{vec({0, 1}), {1, -1}});
  CHECK_ERROR("all zero", bq::GaussianMixture{{bq::Gaussian{0, 1}}, 0});
  CHECK_ERROR("dimensions 1 and 2",
              bq::GaussianMixture{{bq::Gaussian{0, 1}, bq::Gaussian{{0, 0}, 1}}});
  const auto embed_density = [](double value) {
    return bq::embed(bq::Rbf{}, bq::Density{[=](const Vector&) { return value; }, 0, 1});
  };
  CHECK_ERROR("the density is -1 at (", embed_density(-1));
  CHECK_ERROR("the density is nan", embed_density(std::nan("")));
  CHECK_ERROR("zero at every point", embed_density(0));
}

TEST_CASE("a volume or a product outside double's range is an error", "[measures]") {
  CHECK_ERROR("about 1e400", bq::Lebesgue{0, Vector::Constant(200, 100)});
  CHECK_ERROR("outside the range", bq::Lebesgue{0, Vector::Constant(200, 0.01)});
  CHECK_ERROR("outside the range",
              bq::embed(bq::Rbf{100}, bq::Lebesgue{0, Vector::Constant(200, 10)}).total());
  CHECK_ERROR("outside the range", bq::embed(bq::Rbf{0.001}, unit_cube(200)).total());
  CHECK_ERROR("outside the range",
              bq::embed(bq::Rbf{0.001}, unit_cube(200)).at(Matrix::Constant(1, 200, 0.5)));
}
