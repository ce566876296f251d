#include "support/testing.hpp"

namespace {

/// The mean and sd, from the quantile function alone.
bq::Moments moments_of(const bq::Marginal& law) {
  const auto mean_of = [&](const std::function<double(double)>& f) {
    return simpson(
        [&](double z) {
          return f(law.quantile(detail::normal_cdf(z))) * detail::normal_density(z);
        },
        -7.5, 7.5, 600);
  };
  const double mean = mean_of([](double x) { return x; });
  return {mean, std::sqrt(mean_of([&](double x) { return (x - mean) * (x - mean); }))};
}

}  // namespace

TEST_CASE("a law given by its moments has them", "[measures]") {
  bq::Random random(1);
  for (int trial = 0; trial < 4; ++trial) {
    const double mean = std::exp(3 * random.normal());
    const bq::Moments wanted{mean, mean * (0.02 + 0.6 * random.uniform())};
    for (const bq::Marginal& law :
         {marginal::uniform(wanted), marginal::normal(wanted), marginal::gumbel(wanted),
          marginal::lognormal(wanted), marginal::loguniform(wanted), marginal::gamma(wanted),
          marginal::weibull(wanted), marginal::beta(wanted, -mean, 4 * mean)}) {
      const bq::Moments found = moments_of(law);
      CHECK(gap(found.mean, mean) < 1e-9 * mean);
      CHECK(gap(found.sd, wanted.sd) < 1e-8 * mean);
    }
  }
  CHECK_ERROR("mean is -1", marginal::lognormal(bq::Moments{-1, 1}));
  CHECK_ERROR("the variance must be less", marginal::beta(bq::Moments{0.5, 0.6}));
  CHECK_ERROR("must lie between", marginal::loguniform(bq::Moments{1, 100}));
  CHECK_ERROR("as Moments", marginal::lognormal(400, 200));
}

TEST_CASE("Gumbel and log-uniform laws have SciPy's values", "[measures]") {
  CHECK(gap(marginal::gumbel(2, 3).cdf(5), std::exp(-std::exp(-1.0))) < 1e-15);
  CHECK(gap(marginal::loguniform(0.01, 100).quantile(0.75), 10) < 1e-13);
  for (const bq::Marginal& law : {marginal::gumbel(2, 3), marginal::loguniform(0.5, 40)}) {
    CHECK(gap(simpson([&](double x) { return law.density(x); }, 1, 9), law.cdf(9) - law.cdf(1)) <
          1e-12);
    CHECK(gap(law.cdf(law.quantile(0.3)), 0.3) < 1e-14);
  }
  CHECK_ERROR("lower is 0", marginal::loguniform(0, 1));
}

TEST_CASE("a normal law is truncated at any distance from its mean", "[measures]") {
  for (const double mean : {-1e4, -60.0, -25.5, -24.5, 35.5, 36.5, 60.0, 1e4}) {
    CAPTURE(mean);
    const bq::Marginal law = marginal::truncated_normal(mean, 1, 5, 6);
    const double edge = mean < 5 ? 5 : 6;
    const double reach = std::min(40 / std::abs(edge - mean), 1.0);
    const double lower = mean < 5 ? 5 : 6 - reach;
    const auto weight = [&](double x) { return std::exp(-(x - edge) * ((x + edge) / 2 - mean)); };
    const double middle = law.quantile(0.3);
    CHECK(gap(simpson(weight, lower, middle) / simpson(weight, lower, lower + reach), 0.3) < 1e-9);
    CHECK(gap(law.cdf(middle), 0.3) < 1e-10);
    CHECK(gap(law.density(middle) * simpson(weight, lower, lower + reach), weight(middle)) < 1e-9);
  }
  CHECK(gap(marginal::truncated_normal(0, 2, 100, detail::infinity).quantile(0.5), 100.0277110) <
        1e-6);
}

TEST_CASE("discrete laws give their values with their weights", "[measures]") {
  const bq::Marginal law = marginal::discrete({4, 1, 2, 9}, {3, 2, 5, 0});
  CHECK((law.quantile(0.19) == 1 && law.quantile(0.21) == 2 && law.quantile(1 - 1e-16) == 4));
  CHECK((gap(law.cdf(3), 0.7) < 1e-15 && gap(law.density(4), 0.3) < 1e-15 && law.density(3) == 0));
  const bq::Independent measure{law, marginal::uniform(0, 1)};
  const bq::Matern32 kernel({1.5, 0.4});
  double expected = 0;
  for (const double value : {1.0, 2.0, 4.0}) {
    expected += law.density(value) * simpson(
                                         [&](double v) {
                                           return kernel(vec({value, v}), vec({2.5, 0.25}));
                                         },
                                         0, 1);
  }
  CHECK(gap(bq::embed(kernel, measure).at(row({2.5, 0.25}))[0], expected) < 1e-9);
  CHECK_ERROR("given twice", marginal::discrete({1, 1}));
  CHECK_ERROR("the limit is 1024", marginal::categorical(Vector::Ones(1025)));
}

TEST_CASE("a copula has its marginals and its rank correlation", "[measures]") {
  const std::vector laws{marginal::weibull(2, 8), marginal::beta(2, 5),
                         marginal::categorical({1, 1})};
  const Matrix x =
      bq::sobol_design(bq::Copula{laws, Matrix{{1, -0.6, 0}, {-0.6, 1, 0}, {0, 0, 1}}}, 16384);
  const Vector u = x.col(0).unaryExpr([&](double value) { return laws[0].cdf(value) - 0.5; });
  const Vector v = x.col(1).unaryExpr([&](double value) { return laws[1].cdf(value) - 0.5; });
  CHECK(gap(12 * u.dot(v) / 16384, -0.6) < 1e-3);
  CHECK(gap(12 * v.squaredNorm() / 16384, 1) < 1e-3);
  const std::vector three(3, laws[0]);
  CHECK_ERROR("not positive definite",
              bq::Copula(three, Matrix{{1, 0.9, 0.9}, {0.9, 1, -0.9}, {0.9, -0.9, 1}}));
  CHECK_ERROR("mirror image", bq::Copula(three, Matrix{{1, 0.5, 0}, {0, 1, 0}, {0, 0, 1}}));
  CHECK_ERROR("categorical", bq::Copula(laws, Matrix{{1, 0, 0.2}, {0, 1, 0}, {0.2, 0, 1}}));
  CHECK_ERROR("3 marginals", bq::Copula(three, Matrix::Identity(2, 2)));
}

TEST_CASE("a joint measure puts each part in its columns", "[measures]") {
  const bq::Joint joint(bq::Region{Matrix{{0, 0}, {1, 0}, {0, 1}}}, bq::Lebesgue(5, 7), {2, 0});
  const Matrix x = bq::sobol_design(joint, 4096);
  CHECK(gap(x.colwise().mean(), row({1.0 / 3, 6, 1.0 / 3})) < 1e-3);
  CHECK(joint.mass() == 2);
  CHECK_ERROR("distinct columns", bq::Joint(unit_cube(2), unit_cube(1), {1, 1}));
}
