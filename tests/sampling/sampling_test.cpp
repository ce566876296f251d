#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/spectra/features.hpp>

#include "support/kernels.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace {

Matrix poster_points(Index size) { return bq::Random(11).normals(size, 2) / std::numbers::sqrt2; }

}  // namespace

TEST_CASE("certified samplers pass both tests, and a 4-step CIQ does not", "[sampling]") {
  const Matrix x = poster_points(256);
  const bq::Rbf kernel{GENERATE(0.1, 1.0)};
  const auto draws = [&](const auto& sampler) {
    return bq::sample_many(kernel, x, 1000, {.noise_variance = 1e-3, .seed = 2}, sampler);
  };
  for (const auto& certified :
       {draws(bq::Cholesky{}), draws(bq::Ciq{}), draws(bq::PreconditionedCiq{}),
        draws(bq::PreconditionedCiq{{.rank = 20}}), draws(bq::Nufft{})}) {
    CAPTURE(certified[0].method, certified[0].rank);
    CHECK(std::all_of(certified.begin(), certified.end(), [](const bq::Draw& draw) {
      return draw.total_variation_bound <= 0.01 && draw.warnings.empty();
    }));
    CHECK(gap(bq::whitened_rejection_rate(kernel, x, 1e-3, certified), 0.1) < 0.031);
    CHECK(bq::eigenvector_test(kernel, x, 1e-3, certified).p_value > 1e-3);
  }
  const auto hasty = draws(bq::Ciq{{.iterations = 4}});
  CHECK(bq::eigenvector_test(kernel, x, 1e-3, hasty).p_value < 1e-12);
  CHECK(hasty[0].iterations == 4);
  CHECK(hasty[0].total_variation_bound > 0.5);
  CHECK(warns(hasty[0].warnings, "uncertified"));
}

TEST_CASE("any kernel can be sampled, with noise for each point", "[sampling]") {
  const Matrix x = poster_points(30).cwiseAbs();
  const Vector noise = Vector::LinSpaced(30, 0.01, 1);
  const auto check = [&](const auto& kernel, const auto& sampler) {
    CHECK(bq::eigenvector_test(kernel, x, noise,
                               bq::sample_many(kernel, x, 1500, {.noise_variance = noise}, sampler))
              .p_value > 1e-3);
  };
  check(LinearPlusRbf{}, bq::Ciq{});
  check(bq::Brownian{}, bq::PreconditionedCiq{{.rank = 5}});
  check(bq::Matern32{0.5, {.variance = 3}}, bq::Rff{{.features = 512}});
  check(bq::Matern52{1, {.variance = 2}}, bq::Nufft{});
}

TEST_CASE("a draw depends on its seed alone", "[sampling]") {
  const Matrix x = poster_points(700);
  const auto check = [&](const auto& sampler) {
    const auto draw = [&](std::uint64_t seed) {
      return bq::sample(bq::Rbf{0.3}, x, {.noise_variance = 1e-2, .seed = seed}, sampler).y;
    };
    const Vector first = draw(1);
    CHECK(gap(first, draw(2)) > 0.1);
#ifdef _OPENMP
    const int threads = omp_get_max_threads();
    omp_set_num_threads(threads == 1 ? 3 : 1);
    CHECK(gap(first, draw(1)) < 1e-10);
    omp_set_num_threads(threads);
#endif
  };
  check(bq::Cholesky{});
  check(bq::Rff{});
  check(bq::Ciq{});
  check(bq::PreconditionedCiq{});
  check(bq::PreconditionedCiq{{.rank = 130}});
  check(bq::Nufft{});
}

TEST_CASE("CIQ without the stored matrix gives the same draw, within its bound", "[sampling]") {
  const Matrix x = poster_points(600);
  const auto draw = [&](std::size_t budget) {
    return bq::sample(bq::Matern32{0.5}, x,
                      {.noise_variance = 0.1, .total_variation = 1e-6, .memory_budget = budget},
                      bq::Ciq{});
  };
  CHECK(draw(1U << 20U).total_variation_bound <= 1e-6);
  CHECK((draw(1U << 20U).y - draw(1U << 30U).y).norm() < 1e-6);
  const bq::Draw crude =
      bq::sample(bq::Matern32{0.5}, x, {.noise_variance = 0.1}, bq::Ciq{{.quadrature_points = 2}});
  CHECK(warns(crude.warnings, "uncertified"));
}

TEST_CASE("with no sampler given, a cheap one meets the total variation", "[sampling]") {
  const auto method = [](const auto& kernel, Index size, Index dimension) {
    const bq::Draw draw = bq::sample(kernel, bq::Random(1).uniforms(size, dimension),
                                     {.noise_variance = 0.01, .total_variation = 0.001});
    CHECK(draw.total_variation_bound <= 0.001);
    return draw.method;
  };
  CHECK(method(bq::Rbf{0.1}, 100, 2) == "cholesky");
  CHECK(method(bq::Rbf{0.1}, 100'000, 2) == "nufft");
  CHECK(method(bq::Rbf{3}, 20'000, 4) == "pciq");
  CHECK(method(bq::Matern12{0.1}, 800, 2) == "cholesky");
}

TEST_CASE("a Fourier series matches its kernel within its bound", "[sampling]") {
  for (const detail::AnyKernel& kernel :
       {detail::AnyKernel(bq::Rbf{{0.2, 0.5, 1}}, 3), detail::AnyKernel(bq::Matern32{0.3, {2}}, 2),
        detail::AnyKernel(bq::Matern12{1}, 1)}) {
    const detail::SeriesPlanner planner(kernel);
    const Vector widths = Vector::Ones(kernel.dimension());
    const detail::FourierSeries series =
        planner.series(widths, widths + planner.margins(1e-4), planner.radius_for(1e-3));
    Matrix lags = 2 * bq::Random(1).uniforms(40, kernel.dimension()).array() - 1;
    lags.row(0).setZero();
    const Vector sums =
        detail::sum_of_cosines(lags, series.frequencies(), series.amplitudes.cwiseAbs2(),
                               Vector::Zero(series.amplitudes.size()));
    CHECK(gap(sums, detail::cross_covariance(kernel, lags, lags.topRows(1))) <=
          (series.aliasing + series.tail) * kernel.variance());
    CHECK(series.aliasing + series.tail < 2e-3);
  }
}

TEST_CASE("an RFF draw is a function with a known integral", "[sampling]") {
  const Matrix x = vec({0.1, 0.7});
  const bq::Draw draw = bq::sample(bq::Rbf{0.2}, x, {.seed = 3}, bq::Rff{{.features = 200}});
  REQUIRE(draw.function.has_value());
  const bq::RandomFunction& f = *draw.function;
  CHECK(gap(f.at(x), draw.y) < 1e-14);
  CHECK(draw.total_variation_bound == 1);
  CHECK(gap(f.integral(bq::Lebesgue{1, 3}), simpson([&](double t) { return f(vec(t)); }, 1, 3)) <
        1e-11);
  const bq::Marginal skewed = marginal::beta(2, 4);
  CHECK(gap(f.integral(bq::Independent{skewed}),
            simpson([&](double t) { return f(vec(t)) * skewed.density(t); }, 0, 1)) < 1e-12);
}

TEST_CASE("condition is calibrated", "[sampling]") {
  const bq::Matern52 kernel{0.3};
  const bq::Lebesgue box{0, {1, 2}};
  const Matrix x = points(box, 40, 1, Design::random);
  const auto covers = [&](const Vector& y, double integral) {
    return holds(bq::Estimator{kernel, box}.condition(x, y, {.noise_variance = 1e-4}).estimate(),
                 integral)
               ? 1
               : 0;
  };
  int joint = 0;
  double squares = 0;
  for (const auto& draw :
       bq::sample_with_integral(kernel, box, x, 1000, {.noise_variance = 1e-4})) {
    joint += covers(draw.y, draw.integral);
    squares += draw.integral * draw.integral / 1000;
  }
  CHECK(gap(joint, 950) <= 20);
  CHECK(gap(squares / bq::embed(kernel, box).total(), 1) < 0.15);
  // These integrals owe nothing to the quadrature's own formulas.
  int independent = 0;
  for (const bq::Draw& draw :
       bq::sample_many(kernel, x, 500, {.noise_variance = 1e-4}, bq::Rff{})) {
    independent += covers(draw.y, draw.function ? draw.function->integral(box) : 1e9);
  }
  CHECK(gap(independent, 475) <= 15);
}

TEST_CASE("the poster's lemmas", "[sampling]") {
  const bq::lemma::Setting setting{.n = 256, .noise_variance = 1e-3, .total_variation = 0.1};
  CHECK(gap(bq::lemma::rff_features(setting, 0.01) / 5.143e13, 1) < 1e-3);
  CHECK(bq::lemma::indistinguishability(0.1) == 0.05);
  const bq::Draw draw = bq::sample(bq::Rbf{1}, poster_points(256),
                                   {.noise_variance = 1e-3, .total_variation = 0.1}, bq::Ciq{});
  CHECK(static_cast<double>(draw.iterations) < bq::lemma::ciq_iterations(setting));
  CHECK(gap(bq::lemma::ciq_iterations(setting),
            std::sqrt(256 / 8e-4) / 2 * std::log(512 / (0.09 * std::sqrt(2e-4)))) < 1.1);
  CHECK(bq::lemma::quadrature_points(setting) == 13);
  CHECK(bq::lemma::preconditioned_ciq_iterations(setting, 0) == 1);
  CHECK(gap(bq::lemma::preconditioned_ciq_iterations(setting, 8e-4),
            1 + 8 * (1.25 * std::log(256) - std::log(0.09 * std::sqrt(2e-4)))) < 1);
}

TEST_CASE("bad sampling requests are refused with the alternative", "[sampling]") {
  const Matrix x = poster_points(20);
  CHECK_ERROR("use Cholesky", bq::sample(bq::Rbf{}, x, {}, bq::Ciq{}));
  CHECK_ERROR("a certificate needs a positive one",
              bq::sample(bq::Rbf{}, x, {.total_variation = 0.1}));
  CHECK_ERROR("total_variation is 1",
              bq::sample(bq::Rbf{}, x, {.noise_variance = 1, .total_variation = 1}));
  CHECK_ERROR("use PreconditionedCiq", bq::sample(bq::Rbf{}, Matrix::Zero(100'000, 1),
                                                  {.noise_variance = 1}, bq::Cholesky{}));
  CHECK_ERROR("PreconditionedCiq",
              bq::sample(bq::Matern12{0.01}, x, {.noise_variance = 1e-6}, bq::Nufft{}));
  CHECK_ERROR("at most 3 dimensions",
              bq::sample(bq::Rbf{}, Matrix::Zero(5, 4), {.noise_variance = 1}, bq::Nufft{}));
  CHECK_ERROR("count is 0", bq::sample_many(bq::Rbf{}, x, 0));
  CHECK_ERROR("must be even", bq::Rff{{.features = 3}});
  const bq::Draw singular = bq::sample(bq::Rbf{50}, x);
  CHECK(warns(singular.warnings, "jitter"));
  CHECK(singular.total_variation_bound == 1);
}
