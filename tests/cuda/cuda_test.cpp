// These run twice: on a GPU, if there is one, and against the emulator.

#include <bquad/cuda/cuda.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <cstdlib>

#include "emulator.hpp"
#include "support/testing.hpp"

namespace {

constexpr std::size_t roomy = 64U << 20U;
constexpr std::size_t cramped = 32U << 10U;  // which cuts every job below into blocks

bq::Cuda gpu_with(std::size_t budget) {
  if (int count = 0; cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
    std::puts("Skipped: there is no GPU.");
    std::exit(77);
  }
  return bq::Cuda{{.memory_budget = budget}};
}

std::vector<detail::AnyKernel> served_kernels() {
  const bq::Numbers lengths{0.3, 0.7, 0.5};
  return {{bq::Rbf{lengths, {2}}, 3},
          {bq::Matern12{lengths, {0.5}}, 3},
          {bq::Matern32{0.4}, 3},
          {bq::Matern52{lengths}, 3},
          {bq::AnovaRbf{lengths, {.variance = 2, .effect = {0.1, 1, 30}}}, 3},
          {bq::AnovaMatern12{lengths}, 3},
          {bq::AnovaMatern32{0.4, {.effect = 3}}, 3},
          {bq::AnovaMatern52{lengths, {.variance = 0.5}}, 3},
          {bq::RationalQuadratic{lengths, {.variance = 3, .alpha = 0.8}}, 3}};
}

Matrix random_points(Index size, Index dimension) {
  return bq::Random(size).uniforms(size, dimension);
}
Vector smooth_values(const Matrix& x) { return (3 * x.rowwise().sum()).array().sin(); }

/// One small job of each kind.
void use_everything(const bq::Execution& execution) {
  const Matrix x = random_points(12, 3);
  const detail::AnyKernel kernel = served_kernels().back();
  const detail::Points all = x;
  for (const Index columns : {1, 2}) {
    detail::kernel_product(execution, kernel, all)(all, x.leftCols(columns));
  }
  Vector gradient;
  detail::exact_likelihood_on(execution)(
      kernel, 0, detail::checked_observations(x, x.col(0), 0.1, 3), &gradient);
  static_cast<void>(execution.device()->feature_sums(x, Vector::Zero(3), x, 1, x));
  detail::sum_of_cosines(execution, x, x, x.col(0), x.col(1));
  static_cast<void>(
      bq::embed(bq::Rbf{}, unit_cube(2), bq::MonteCarlo{{.samples = 16, .execution = execution}})
          .at(x.leftCols(2)));
  detail::exact_likelihood_on(execution)(
      {bq::ProductMatern52{}, 3}, 0, detail::checked_observations(x, x.col(0), 0.1, 3), &gradient);
  const detail::ExactGp gp(
      kernel, {x, x.col(0), {}},
      {.noise = Vector::Ones(12), .leave_one_out = true, .execution = execution});
  static_cast<void>(gp.predict(x));
  detail::RealFft signal({4, 6});
  detail::RealFft filter({4, 6});
  execution.device()->circular_convolution(signal, filter);
}

}  // namespace

TEST_CASE("Products with each kernel agree with the CPU's, whole or in blocks", "[cuda]") {
  const bq::Cuda gpu = gpu_with(GENERATE(roomy, cramped));
  const Matrix a = random_points(403, 3).array() + 1e6;
  const Matrix b = random_points(777, 3).array() + 1e6;
  const detail::Points rows = a.middleRows(2, 401);
  for (const detail::AnyKernel& kernel : served_kernels()) {
    const detail::KernelProduct product = detail::kernel_product(gpu, kernel, rows);
    for (const Index columns : {1, 7, 1}) {
      CAPTURE(kernel.name(), columns);
      const Matrix v = bq::Random(1).normals(b.rows(), columns);
      CHECK(gap(product(b, v), detail::kernel_times(kernel, rows, b, v)) < 1e-11);
      CHECK(gap(product(rows, v.topRows(401)),
                detail::kernel_times(kernel, rows, rows, v.topRows(401))) < 1e-11);
    }
  }
}

TEST_CASE("Sums in each dimension agree with the CPU's", "[cuda]") {
  const bq::Cuda gpu = gpu_with(roomy);
  const Index dimension = GENERATE(1, 2, 3, 4, 5, 6, 7, 12);
  const Matrix x = random_points(103, dimension);
  const detail::Points all = x;
  const detail::AnyKernel kernel(bq::Matern52{Vector::LinSpaced(dimension, 0.5, 2)}, dimension);
  CHECK(gap(detail::kernel_product(gpu, kernel, all)(all, x.col(0)),
            detail::kernel_times(kernel, x, x, x.col(0))) < 1e-12);
  CHECK(gap(detail::sum_of_cosines(gpu, x, 9 * x, x.col(0), x.col(0)),
            detail::sum_of_cosines({}, x, 9 * x, x.col(0), x.col(0))) < 1e-11);
}

TEST_CASE("Monte Carlo means agree with the CPU's, whichever of them draws the samples", "[cuda]") {
  const bq::Cuda gpu = gpu_with(GENERATE(roomy, cramped));
  const Matrix x = random_points(300, 2);
  for (const bq::RunTimeMeasure& measure :
       {bq::RunTimeMeasure(bq::Gaussian{{0, 1}, Matrix{{1, 0.5}, {0.5, 2}}}),
        bq::RunTimeMeasure(bq::Independent{marginal::uniform(-1, 2), marginal::normal(1, 0.5)}),
        bq::RunTimeMeasure(bq::Independent{marginal::uniform(-1, 2), marginal::gumbel(0, 1)})}) {
    const auto there =
        bq::embed(bq::Matern32{0.5}, measure, bq::MonteCarlo{{.samples = 5000, .execution = gpu}});
    const auto here = bq::embed(bq::Matern32{0.5}, measure, bq::MonteCarlo{{.samples = 5000}});
    CHECK(gap(there.at(x), here.at(x)) < 1e-12);
    CHECK(gap(there.total(), here.total()) < 1e-12);
    CHECK(gap(there.error(), here.error()) < 1e-12);
    CHECK(there.at(Matrix(0, 2)).size() == 0);
  }
}

TEST_CASE("FFBQ by cuFFT agrees with FFTW, and with the closed form", "[cuda]") {
  const bq::Cuda gpu = gpu_with(roomy);
  for (const Index dimension : {1, 2, 3}) {
    const Matrix x = random_points(50, dimension);
    const bq::FixedGrid grid{0, 1, 9};
    const auto there = bq::embed(bq::Matern32{0.5}, unit_cube(dimension),
                                 bq::Fft{{.grid = grid, .execution = gpu}});
    const auto here = bq::embed(bq::Matern32{0.5}, unit_cube(dimension), bq::Fft{{.grid = grid}});
    CHECK(gap(there.at(x), here.at(x)) < 1e-12);
    CHECK(gap(there.total(), here.total()) < 1e-12);
  }
  const bq::Gaussian correlated{{0, 1}, Matrix{{1, 0.5}, {0.5, 1}}};
  const Matrix x = random_points(50, 2);
  CHECK(
      gap(bq::embed(bq::Rbf{1}, correlated, bq::Fft{{.tolerance = 1e-10, .execution = gpu}}).at(x),
          bq::embed(bq::Rbf{1}, correlated, bq::Analytic{}).at(x)) < 1e-10);
}

TEST_CASE("The likelihood, its gradient and a fit agree with the CPU's", "[cuda]") {
  const bq::Cuda gpu = gpu_with(roomy);
  const detail::Likelihood likelihood = detail::exact_likelihood_on(gpu);
  for (const Index size : {150, 37}) {
    const Matrix x = random_points(size, 3);
    const auto data = detail::standardised_observations(x, smooth_values(x), {}, 3);
    std::vector<detail::AnyKernel> kernels = served_kernels();
    kernels.emplace_back(bq::ProductMatern32{0.5}, 3);
    for (const detail::AnyKernel& kernel : kernels) {
      CAPTURE(kernel.name(), size);
      Vector there;
      Vector here;
      CHECK(gap(likelihood(kernel, -3, data, &there),
                detail::exact_likelihood(kernel, -3, data, &here)) < 1e-10);
      CHECK(gap(there, here) < 1e-10 * here.norm());
    }
  }
  const Matrix x = random_points(80, 2);
  const Vector y = smooth_values(x) + 0.1 * bq::Random(2).normals(80);
  const bq::Estimator estimator{bq::Rbf{}, unit_cube(2), bq::Analytic{}};
  CHECK(gap(estimator.fit(x, y, {.execution = gpu}).estimate().mean,
            estimator.fit(x, y).estimate().mean) < 1e-8);

  const auto system = gpu.device()->gram_system();
  system->fill({bq::Rbf{}, 2}, x);
  CHECK_FALSE(system->factor(Vector::Constant(80, -0.5)));
}

TEST_CASE("A posterior whose factor is on the device agrees with the CPU's", "[cuda]") {
  // The smaller budget cuts the points that are predicted into blocks.
  const bq::Cuda gpu = gpu_with(GENERATE(as<std::size_t>(), roomy, 128U << 10U));
  const Matrix x = random_points(75, 3);
  const Matrix others = random_points(60, 3);
  const auto data = detail::standardised_observations(x, smooth_values(x), {}, 3);
  for (const detail::AnyKernel& kernel :
       {served_kernels().front(), detail::AnyKernel(bq::AnovaMatern32{0.5}, 3),
        detail::AnyKernel(bq::ProductMatern12{}, 3)}) {
    CAPTURE(kernel.name());
    const auto on = [&](const bq::Execution& execution) {
      return detail::ExactGp(
          kernel, data,
          {.noise = Vector::Constant(75, 0.01), .leave_one_out = true, .execution = execution});
    };
    const detail::ExactGp there = on(gpu);
    const detail::ExactGp here = on({});
    CHECK(gap(there.leave_one_out().mean, here.leave_one_out().mean) < 1e-10);
    CHECK(gap(there.leave_one_out().sd, here.leave_one_out().sd) < 1e-10);
    CHECK(gap(there.mean_at(others), here.mean_at(others)) < 1e-10);
    CHECK(gap(there.predict(others).sd, here.predict(others).sd) < 1e-10);
    CHECK(gap(there.precision(), here.precision()) < 1e-10);
    CHECK(there.mean_at(Matrix(0, 3)).size() == 0);
  }
}

TEST_CASE("The default model agrees with the CPU's", "[cuda][slow]") {
  const bq::Cuda gpu = gpu_with(std::size_t{128} << 10U);  // so that a matrix crosses in pieces
  const Matrix x = random_points(70, 2);
  const Vector y = (2 * smooth_values(x) + 0.05 * bq::Random(2).normals(70)).array().exp();
  for (const bq::Method method : {bq::Method::automatic, bq::Method::sparse_spectrum}) {
    const bq::ModelChoice model{
        .method = method,
        .rank = method == bq::Method::automatic ? std::nullopt : std::optional<Index>(20)};
    const bq::Surrogate there = bq::fit(x, y, unit_cube(2), {.model = model, .execution = gpu});
    const bq::Surrogate here = bq::fit(x, y, unit_cube(2), {.model = model});
    CHECK(there.integral().kernel == here.integral().kernel);
    CHECK(gap(there.integral().mean, here.integral().mean) < 1e-3 * here.integral().sd);
    CHECK(gap(there.integral().sd / here.integral().sd, 1) < 1e-3);
    CHECK(gap(there.leave_one_out().mean, here.leave_one_out().mean) < 1e-3);
  }
  CHECK_ERROR("on the GPU, the Gram matrix",
              bq::fit(x, y, unit_cube(2), {.execution = gpu_with(cramped)}));
  CHECK_ERROR(
      "runs only on the CPU",
      bq::fit(x, y, unit_cube(2), {.model = {.method = bq::Method::nystrom}, .execution = gpu}));
}

TEST_CASE("SSBQ agrees with the CPU's, whole or in blocks", "[cuda]") {
  const bq::Cuda gpu = gpu_with(GENERATE(roomy, cramped));
  const Matrix x = random_points(3000, 2);
  const Vector noise = 0.1 + x.col(0).array();
  const auto estimate = [&](const bq::Execution& execution) {
    const bq::SparseSpectrum policy{{.frequencies = 15, .execution = execution}, bq::Analytic{}};
    return bq::Estimator{bq::Rbf{0.4}, unit_cube(2), policy}
        .condition(x, smooth_values(x), {.noise_variance = noise})
        .estimate();
  };
  const bq::Estimate there = estimate(gpu);
  const bq::Estimate here = estimate({});
  CHECK(gap(there.mean, here.mean) < 1e-10);
  CHECK(gap(there.sd, here.sd) < 1e-10);
}

TEST_CASE("Draws agree with the CPU's, and their certificates hold", "[cuda]") {
  const bq::Cuda gpu = gpu_with(GENERATE(roomy, cramped));
  const bq::Matern32 kernel{0.2};
  const Matrix x = random_points(300, 2);
  const bq::SampleOptions options{.noise_variance = 1, .total_variation = 1e-3, .seed = 3};
  CHECK(gap(bq::sample(kernel, x, options, bq::Rff{{.features = 256, .execution = gpu}}).y,
            bq::sample(kernel, x, options, bq::Rff{{.features = 256}}).y) < 1e-10);
  const bq::SampleOptions exacting{.noise_variance = 1, .total_variation = 1e-11};
  CHECK(
      gap(bq::sample(kernel, x, exacting, bq::PreconditionedCiq{{.rank = 20, .execution = gpu}}).y,
          bq::sample(kernel, x, exacting, bq::PreconditionedCiq{{.rank = 20}}).y) < 1e-10);

  // The same normals through a dense root.
  const bq::Draw draw = bq::sample(kernel, x, options, bq::Ciq{{.execution = gpu}});
  constexpr double eta = bq::lemma::noise_share;
  const auto [values, vectors] =
      detail::symmetric_eigensystem(gram_of(kernel, x) + eta * Matrix::Identity(300, 300));
  bq::Random random = detail::random_for(3, detail::Stream::draw, 0);
  const Vector modes = detail::transpose_times(vectors, random.normals(300));
  const Vector exact = detail::times(vectors, values.cwiseSqrt().cwiseProduct(modes)) +
                       std::sqrt(1 - eta) * random.normals(300);
  CHECK(draw.total_variation_bound <= 1e-3);
  CHECK((draw.y - exact).norm() <=
        draw.total_variation_bound * std::sqrt(detail::two_pi * (1 - eta)));
}

TEST_CASE("What the device cannot do is refused, and not sent to the CPU", "[cuda]") {
  const bq::Cuda gpu = gpu_with(cramped);
  const Matrix x = random_points(200, 2);
  const bq::MonteCarlo sampled{{.samples = 64, .execution = gpu}};
  CHECK_ERROR("device is 99", bq::Cuda{{.device = 99}});
  CHECK_ERROR("no formula for the kernel constant",
              bq::embed(bq::Constant{}, unit_cube(2), sampled).at(x));
  CHECK_ERROR(
      "on the GPU, the Gram matrix of",
      bq::Estimator{bq::Rbf{}, unit_cube(2), bq::Analytic{}}.fit(x, x.col(0), {.execution = gpu}));
  CHECK_ERROR("on the GPU, the grid",
              bq::embed(bq::Matern32{}, unit_cube(2), bq::Fft{{.execution = gpu}}));
  CHECK_ERROR("cuFFT takes at most 3",
              bq::embed(bq::Matern32{}, unit_cube(4),
                        bq::Fft{{.grid = bq::FixedGrid{0, 1, 2}, .execution = gpu}}));
  CHECK_ERROR("runs only on the CPU",
              bq::Estimator{bq::Rbf{}, unit_cube(2), bq::SparseSpectrum{{}, bq::Analytic{}}}.fit(
                  x, x.col(0), {.execution = gpu}));
  CHECK_ERROR("runs only on the CPU",
              bq::Estimator{bq::Rbf{}, unit_cube(2), bq::SparseSpectrum{{}, sampled}}.condition(
                  x, x.col(0)));
  CHECK_NOTHROW(use_everything(gpu));
}

TEST_CASE("With no device in sight, making one throws", "[.hidden-device]") {
  CHECK_THROWS_AS(bq::Cuda(), bq::CudaError);
  CHECK_ERROR("CUDA could not find a GPU: ", bq::Cuda());
}

TEST_CASE("Blocks stay within the budget, and points are sent once", "[.emulated]") {
  const Matrix x = random_points(1000, 3);
  const detail::Points all = x;
  const detail::AnyKernel kernel = served_kernels().front();
  const bq::Cuda small = gpu_with(cramped);
  emulator.peak = 0;
  detail::kernel_product(small, kernel, all)(all, x);
  static_cast<void>(small.device()->feature_sums(x, Vector::Zero(3), x.topRows(10), 1, x));
  detail::sum_of_cosines(small, x, x.topRows(100), x.col(0).head(100), x.col(1).head(100));
  CHECK(emulator.peak <= cramped);

  const detail::KernelProduct product = detail::kernel_product(gpu_with(roomy), kernel, all);
  product(all, x.col(0));
  emulator.uploaded = 0;
  product(all, x.col(1));
  CHECK(emulator.uploaded == 1000 * sizeof(double));
}

TEST_CASE("Samples are not sent, and a shape is planned once", "[.emulated]") {
  const bq::Cuda gpu = gpu_with(roomy);
  emulator.uploaded = 0;
  static_cast<void>(
      bq::embed(bq::Rbf{}, unit_cube(2), bq::MonteCarlo{{.samples = 4096, .execution = gpu}})
          .at(random_points(3, 2)));
  CHECK(emulator.uploaded < 32 * sizeof(double));

  emulator.plans_made = 0;
  use_everything(gpu);
  use_everything(gpu);
  CHECK(emulator.plans_made == 2);
}

TEST_CASE("A slow card and a dear kernel get more launches, and the same result", "[.emulated]") {
  const Matrix x = random_points(150, 3);
  const detail::Points all = x;
  const auto data = detail::standardised_observations(x, smooth_values(x), {}, 3);
  const auto work = [&](int kilohertz, const detail::AnyKernel& kernel) {
    const int usual = std::exchange(emulator.kilohertz, kilohertz);
    const bq::Cuda gpu = gpu_with(roomy);
    emulator.kilohertz = usual;
    emulator.launches = 0;
    Vector gradient;
    detail::exact_likelihood_on(gpu)(kernel, -3, data, &gradient);
    const Vector product = detail::kernel_product(gpu, kernel, all)(all, x.col(0));
    return std::pair{emulator.launches, detail::join(gradient, product)};
  };
  const detail::AnyKernel anova{bq::AnovaRbf{}, 3};
  const auto [few, whole] = work(1'000'000, anova);
  const auto [many, in_parts] = work(10, anova);
  CHECK(gap(whole, in_parts) < 1e-12 * whole.norm());
  CHECK(many > 10 * few);
  CHECK(many > 2 * work(10, {bq::Rbf{}, 3}).first);
}

TEST_CASE("A matrix past cuSOLVER's 32 bits is refused, however large the card", "[cuda]") {
  const auto system = gpu_with(std::size_t{1} << 40U).device()->gram_system();
  CHECK_ERROR("past the limit of 46340", system->fill({bq::Rbf{}, 1}, Matrix::Zero(46'341, 1)));
}

TEST_CASE("Work on the second device leaves the first unopened", "[.emulated]") {
  emulator.opened[0] = false;
  use_everything(bq::Cuda{{.device = 1}});
  CHECK(emulator.opened[1]);
  CHECK_FALSE(emulator.opened[0]);
}

TEST_CASE("Whichever call fails, the cause is thrown and nothing leaks", "[.emulated]") {
  emulator.calls_until_failure = -1;
  use_everything(gpu_with(roomy));
  const long calls = -1 - emulator.calls_until_failure;
  REQUIRE(calls > 50);
  for (long call = 0; call < calls; ++call) {
    CAPTURE(call);
    emulator.calls_until_failure = call;
    CHECK_THROWS_AS(use_everything(gpu_with(roomy)), bq::CudaError);
    CHECK(emulator.held + emulator.pinned == 0);
  }
}
