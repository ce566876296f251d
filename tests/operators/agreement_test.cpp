// Operators against each other, and against their own claims.

#include <bquad/operators/point_sums.hpp>

#include <thread>

#include "support/kernels.hpp"

namespace {

/// A user's measure that can only be sampled.
struct SampledOnly {
  static Index dimension() { return 1; }
  static Vector sample(bq::Random& random) { return 1.5 + random.normals(1).array(); }
};

/// A user's operator.
struct Midpoints {
  template <class K, class M>
  [[nodiscard]] bq::Embedding embed(const K& kernel, const M& /*measure*/) const {
    return bq::embed(kernel, bq::Samples{Vector::LinSpaced(500, 0.001, 0.999)});
  }
};

void check_agreement(const detail::KernelMeans& a, const detail::KernelMeans& b, const Matrix& x) {
  CAPTURE(a.method, b.method, a.error(), b.error());
  CHECK(gap(a.at(x), b.at(x)) <= a.error() + b.error());
  CHECK(gap(a.total(), b.total()) <= a.error() + b.error());
}

bq::Marginal random_marginal(bq::Random& random) {
  const double a = 0.3 + 3 * random.uniform();
  const double b = 0.3 + 3 * random.uniform();
  const std::array all{marginal::uniform(a, a + b),
                       marginal::normal(a, b),
                       marginal::beta(a, b),
                       marginal::gamma(a, b / 3),
                       marginal::lognormal(0, a / 4),
                       marginal::weibull(0.5 + a, b),
                       marginal::triangular(0, a, a + b),
                       marginal::truncated_normal(0, a, -b, 1),
                       marginal::student_t(4 + a)};
  return all[random() % all.size()];
}

}  // namespace

TEST_CASE("all operators that apply to a pair agree within their stated errors", "[operators]") {
  const bq::Gaussian tilted{{2.5, 3}, {{0.1, 0.05}, {0.05, 0.12}}};
  const std::vector<detail::AnyMeasure> measures{
      detail::erase_measure(bq::Uniform{{1, 2}, {3, 3.5}}), detail::erase_measure(tilted),
      detail::erase_measure(
          bq::Independent{marginal::beta(0.5, 2, 1, 3), marginal::triangular(2, 2.2, 4)}),
      detail::erase_measure(bq::GaussianMixture{{tilted, bq::Gaussian{{2, 2}, 0.05}}, {2, 1}}),
      detail::erase_measure(
          bq::Mixture{std::vector{bq::Uniform{1, {2, 3}}, bq::Uniform{{1.5, 2}, 4}}})};
  const Matrix x = 5 * bq::Random(1).uniforms(25, 2);
  for (const detail::AnyKernel& kernel : every_kernel()) {
    for (const detail::AnyMeasure& measure : measures) {
      CAPTURE(kernel.name(), &measure - measures.data());
      const detail::KernelMeans best =
          bq::Automatic({.memory_budget = 8U << 20U}).means(kernel, measure, 1e-9);
      check_agreement(
          best, bq::QuasiMonteCarlo({.samples = 4096, .seed = 1}).means(kernel, measure, 0), x);
      if (kernel.stationary()) {
        check_agreement(best, bq::Fft<>({.memory_budget = 2U << 20U}).means(kernel, measure, 1e-7),
                        x);
      }
    }
  }
}

TEST_CASE("every tolerance is delivered or refused", "[operators]") {
  int delivered = 0;
  for (int trial = 0; trial < 60; ++trial) {
    bq::Random random(trial);
    const double tolerance = std::pow(10, -3 - trial % 10);
    std::vector marginals{random_marginal(random), random_marginal(random)};
    marginals.resize(trial % 3 == 0 ? 2 : 1, marginals[0]);
    const detail::AnyMeasure measure = detail::erase_measure(bq::Independent(marginals));
    const double length = 0.1 * std::pow(100, random.uniform());
    const Index d = measure.dimension;
    const std::array<detail::AnyKernel, 4> kernels{{{bq::Rbf{length}, d},
                                                    {bq::Matern32{length}, d},
                                                    {bq::Matern12{length}, d},
                                                    {bq::RationalQuadratic{length}, d}}};
    const detail::AnyKernel& kernel = kernels[random() % 4];
    const Matrix x = detail::typical_points(measure, 20, trial) + 0.3 * random.normals(20, d);
    const detail::KernelMeans reference = bq::Separable().means(kernel, measure, 1e-15);
    CAPTURE(trial, kernel.name(), reference.error());
    const auto check = [&](const auto& op) {
      try {
        const detail::KernelMeans means = op.means(kernel, measure, 0);
        CHECK(std::max(gap(means.at(x), reference.at(x)), gap(means.total(), reference.total())) <=
              tolerance + reference.error());
        ++delivered;
      } catch (const bq::OverBudget& error) {
        check_mentions(error.what(), "delivers");
      }
    };
    check(bq::Separable{{.tolerance = tolerance}});
    check(bq::Fft{{.tolerance = tolerance, .memory_budget = 16U << 20U}});
  }
  CHECK(delivered > 90);
}

TEST_CASE("Automatic takes the first operator that applies", "[operators]") {
  const bq::Density ramp{[](const Vector& x) { return x.sum(); }, 0, Vector::Ones(5)};
  CHECK(bq::embed(bq::Rbf{}, unit_cube(3)).method() == "analytic");
  CHECK(bq::embed(bq::Matern32{}, unit_cube(3)).method() == "separable");
  CHECK(bq::embed(bq::Periodic{}, unit_cube(9)).method() == "fft");
  CHECK(bq::embed(bq::Rbf{} + bq::Taper{}, unit_cube(2)).method() == "analytic+fft");
  CHECK(bq::embed(LinearPlusRbf{}, unit_cube(2)).method() == "qmc");
  CHECK(bq::embed(bq::Rbf{}, ramp).method() == "qmc");
  const bq::Embedding sampled =
      bq::embed(bq::Rbf{}, SampledOnly{}, bq::Automatic{{.tolerance = 1e-9}});
  CHECK(sampled.method() == "mc");
  CHECK(warns(sampled.warnings(), "tolerance_missed"));
  CHECK(gap(sampled.total(), 0.577350269189626) < sampled.error());
}

TEST_CASE("a user's density is normalised, and what a grid cannot resolve shows in the error",
          "[operators]") {
  const Matrix x = vec({0.2, 0.61, 3});
  const auto error_and_claim = [&](const std::function<double(const Vector&)>& density,
                                   const auto& same, std::size_t budget) {
    const bq::Embedding embedding = bq::embed(bq::Matern52{0.3}, bq::Density{density, 0, 1},
                                              bq::Fft{{.memory_budget = budget}});
    return std::pair(gap(embedding.at(x), bq::embed(bq::Matern52{0.3}, same).at(x)),
                     embedding.error());
  };
  const auto smooth =
      error_and_claim([](const Vector& t) { return 7 * t[0] * std::pow(1 - t[0], 4); },
                      bq::Independent{marginal::beta(2, 5)}, 1U << 28U);
  CHECK(smooth.first < 1e-11);
  CHECK(smooth.second < 1e-10);
  for (const double edge : {0.2501, 0.37, 0.61803}) {
    const auto step = error_and_claim([=](const Vector& t) { return t[0] < edge ? 1.0 : 0.0; },
                                      bq::Uniform{0, edge}, 1U << 20U);
    CHECK(step.first <= step.second);
  }
  for (const std::size_t budget : {1U << 17U, 1U << 26U}) {
    const bq::Mixture spiked{std::vector{bq::Independent{marginal::uniform(0, 1)},
                                         bq::Independent{marginal::normal(0.6123, 1e-4)}}};
    const auto peak =
        error_and_claim([&](const Vector& t) { return spiked.density(t); }, spiked, budget);
    CHECK(peak.first <= peak.second + 1e-12);
  }
  const bq::Independent cauchy{marginal::student_t(1)};
  const bq::Embedding cut = bq::embed(bq::Rbf{}, cauchy, bq::Fft{{.memory_budget = 1U << 22U}});
  const double exact = std::exp(0.5) * std::erfc(std::sqrt(0.5));
  CHECK(gap(bq::embed(bq::Rbf{}, cauchy).at(vec(0))[0], exact) < 1e-13);
  CHECK(gap(cut.at(vec(0))[0], exact) <= cut.error());
  CHECK(cut.error() > 1e-6);
}

TEST_CASE("Fft serves data far outside the measure", "[operators]") {
  const Matrix x = 9 * bq::Random(1).uniforms(600, 1).array() - 4;
  CHECK(gap(bq::embed(bq::Matern52{2}, unit_cube(1), bq::Fft{}).at(x),
            bq::embed(bq::Matern52{2}, unit_cube(1)).at(x)) < 1e-10);
  CHECK(gap(bq::embed(bq::Matern52{2}, unit_cube(1), bq::Fft{}).at(vec(1e300))[0], 0) < 1e-13);
}

TEST_CASE("FFT planning is safe across threads and translation units", "[operators]") {
  std::array<double, 8> means{};
  std::vector<std::thread> threads;
  for (Index i = 0; i < 8; ++i) {
    threads.emplace_back([&means, i] {
      for (Index nodes = 300 + 7 * i; nodes < 3000; nodes += 111) {
        const bq::Fft here{{.grid = bq::FixedGrid{-9, 9, nodes}}};
        const double mean = i % 2 == 0
                                ? mean_on_grid_elsewhere(nodes)
                                : bq::embed(bq::Rbf{1}, bq::Gaussian{0, 1}, here).at(vec(0.5))[0];
        means[i] = std::max(means[i], gap(mean, 0.664265347050633));
      }
    });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
  CHECK(*std::max_element(means.begin(), means.end()) < 1e-12);
}

TEST_CASE("Separable serves many dimensions", "[operators]") {
  // With lengthscales so long on every other axis, the mean is that of the first alone.
  Vector lengths = Vector::Constant(200, 1e9);
  lengths[0] = 0.4;
  const Matrix x = bq::Random(1).uniforms(9, 200);
  CHECK(gap(bq::embed(bq::Matern32{lengths}, unit_cube(200)).at(x),
            bq::embed(bq::Matern32{0.4}, unit_cube(1)).at(x.col(0))) < 1e-10);
}

TEST_CASE("samples are summed exactly, and a user's operator is used", "[operators]") {
  const bq::Embedding pair =
      bq::embed(bq::Matern12{}, bq::Samples{vec({0, 1}), {1, 3}}, bq::Analytic{});
  CHECK(gap(pair.at(vec(0))[0], 0.25 + 0.75 * std::exp(-1)) < 1e-15);
  CHECK(gap(pair.total(), 0.625 + 0.375 * std::exp(-1)) < 1e-15);
  const Matrix chain = bq::Random(1).normals(40'000);
  const Matrix x = Vector::LinSpaced(25, -4.5, 4.5);
  const bq::Estimate estimate = bq::integrate(x, x.array().cos(), bq::Samples{chain});
  CHECK(gap(estimate.mean, chain.array().cos().mean()) < std::min(3 * estimate.sd, 1e-4));
  const Matrix line = Vector::LinSpaced(12, 0, 1);
  CHECK(gap(bq::Estimator{bq::Rbf{}, unit_cube(1), Midpoints{}}
                .fit(line, line.cwiseAbs2())
                .estimate()
                .mean,
            1.0 / 3) < 1e-5);
}

TEST_CASE("what an operator cannot do is refused, with what to use", "[operators]") {
  const bq::Gaussian tilted{{0, 0}, {{1, 0.5}, {0.5, 1}}};
  CHECK_ERROR("use Separable, QuasiMonteCarlo or Automatic",
              bq::embed(bq::Matern32{}, unit_cube(12), bq::Fft{}));
  CHECK_ERROR("use fewer nodes", bq::embed(bq::Matern32{}, unit_cube(3),
                                           bq::Fft{{.grid = bq::FixedGrid{0, 1, 100'000}}}));
  CHECK_ERROR("fft delivers", bq::embed(bq::Matern12{0.1}, unit_cube(2),
                                        bq::Fft{{.tolerance = 1e-13, .memory_budget = 1U << 24U}}));
  CHECK_ERROR("mc delivers",
              bq::embed(bq::Rbf{}, unit_cube(1), bq::MonteCarlo{{.tolerance = 1e-9}}));
  CHECK_ERROR("use fewer samples",
              bq::embed(bq::Rbf{}, unit_cube(1),
                        bq::MonteCarlo{{.samples = std::numeric_limits<Index>::max()}}));
  CHECK_ERROR("no closed form", bq::embed(bq::ProductMatern32{}, tilted, bq::Analytic{}));
  CHECK_ERROR("tolerance is 0", bq::embed(bq::Rbf{}, tilted, bq::Fft{{.tolerance = 0}}));
  CHECK_ERROR("x has 1 columns", bq::embed(bq::Rbf{}, tilted).at(vec(1)));
  CHECK(bq::embed(bq::Rbf{}, unit_cube(1), bq::MonteCarlo{{.samples = 1000, .tolerance = 3e-3}})
            .error() <= 3e-3);
}

TEST_CASE("sums by FFT agree with direct ones, near the points and far away", "[operators]") {
  const Index dimension = GENERATE(1, 2);
  const detail::AnyKernel kernel(bq::Rbf{Vector::LinSpaced(dimension, 0.4, 0.7), {.variance = 3}},
                                 dimension);
  bq::Random random(5);
  std::vector<detail::WeightedPoints> sets;
  for (int set = 0; set < 2; ++set) {
    const Vector weights = random.uniforms(5000);
    sets.push_back({random.normals(5000, dimension).array() + 100, weights / weights.sum()});
  }
  const detail::PointSums quick(kernel, sets, vec({0.3, 0.7}));
  const detail::PointSums direct(kernel, sets, vec({0.3, 0.7}), {}, true);
  REQUIRE(quick.rounding() > direct.rounding());
  const Matrix x = 8 * random.normals(300, dimension).array() + 100;
  CHECK(gap(quick.at(x), direct.at(x)) < quick.rounding());
  CHECK(gap(quick.each_at(x), direct.each_at(x)) < quick.rounding());
  CHECK(gap(quick.totals(), direct.totals()) < quick.rounding());
  CHECK(gap(quick.self_pair_bias(), direct.self_pair_bias()) < 2 * quick.rounding());
}
