// Times each job on the GPU, transfers included, and on all of the CPU's cores.
//
//   bquad-gpu [SCALE], where a scale below 1 shrinks every job.

#include <bquad/bquad.hpp>
#include <bquad/cuda/cuda.hpp>
#include <chrono>
#include <cstdio>

namespace {

namespace bq = bquad;
namespace gpu = bquad::detail::gpu;
using bq::Index;
using bq::Matrix;
using bq::Vector;

/// The second of two runs if the first is short, since that one loads the libraries.
double seconds(const std::function<void()>& work) {
  double elapsed = 0;
  for (int run = 0; run < 2 && elapsed < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  return elapsed;
}

/// Operations a second, on data that is already on the device.
double device_rate(double operations, const std::function<void()>& work) {
  return operations / seconds([&] {
           work();
           gpu::check(cudaDeviceSynchronize(), "finish the work");
         });
}

/// What the card does with nothing around it: the formulas with the least geometry, and its
/// libraries.
struct Limits {
  explicit Limits(double scale) {
    const gpu::Context context(0, {});
    gpu::Array first, second, third;
    const auto side = static_cast<Index>(8192 * std::sqrt(scale));
    const auto pairs = static_cast<double>(side * side);
    const gpu::View square = first.holding(bq::Random(1).uniforms(side, side));
    const gpu::View out = second.zeros(side, side);
    const gpu::View column = square.middle_columns(0, 1);
    const Index rows = side * side / 16;
    const gpu::View many{square.data, rows, 1, rows};
    const gpu::View sums{out.data, rows, 1, rows};
    exp = device_rate(pairs * static_cast<double>(side) / 16, [&] {
      gpu::run(
          gpu::SumKernel{{.inverse_lengthscales = column, .a = many, .b = column}, column, sums},
          rows);
    });
    cos = device_rate(pairs * static_cast<double>(side) / 16, [&] {
      gpu::run(gpu::SumCosines{{many.middle_columns(0, 0), {}}, column, column, sums}, rows);
    });
    flops = device_rate(2 * pairs * static_cast<double>(side),
                        [&] { context.add_product(out, square, bq::detail::As::is, square); });
    const Index edge = bq::detail::smooth_size(static_cast<Index>(512 * std::cbrt(scale)));
    const gpu::FftPlan plan({edge, edge, edge}, CUFFT_D2Z);
    const gpu::View grid = third.zeros(edge + 2, edge * edge);
    fft = device_rate(std::pow(edge, 3), [&] { plan.forward(grid); });
  }

  double exp;
  double cos;
  double flops;
  double fft;
};

void run_all(double scale) {
  const bq::Cuda device;
  const Limits limits(scale);
  std::printf("%-26s %9s %9s %8s %9s %9s\n", "work", "CPU s", "GPU s", "ratio", "of limit", "gap");
  const auto compare = [&](const char* name, double operations, double limit,
                           const std::function<Vector(const bq::Execution&)>& work) {
    Vector here;
    Vector there;
    const double cpu = seconds([&] { here = work({}); });
    const double card = seconds([&] { there = work(device); });
    const double gap = (here - there).norm() / here.norm();
    std::printf("%-26s %9.3f %9.4f %8.1f %8.0f%% %9.0e\n", name, cpu, card, cpu / card,
                100 * operations / card / limit, gap);
    std::fflush(stdout);
    bq::detail::require<std::runtime_error>(gap < 1e-10, "the answers differ");
  };
  const auto scaled = [&](double size, double power) {
    return static_cast<Index>(size * std::pow(scale, power));
  };

  const Index n = scaled(1e6, 1);
  const auto rows = static_cast<double>(n);
  const Matrix x = bq::Random(1).uniforms(n, 4);
  const Vector y = (3 * x.rowwise().sum()).array().sin();
  const bq::Rbf rbf{0.5};

  compare("Monte Carlo means", rows / 100 * rows * 10, limits.exp,
          [&](const bq::Execution& execution) {
            return bq::embed(rbf, bq::Gaussian{{0, 0}, 1},
                             bq::MonteCarlo{{.samples = 10 * n, .execution = execution}})
                .at(x.topLeftCorner(n / 100, 2));
          });
  compare("matrix-free product", rows * rows, limits.exp, [&](const bq::Execution& execution) {
    return Vector(bq::detail::kernel_product(execution, {rbf, 2}, x.leftCols(2))(x.leftCols(2), y));
  });
  compare("RFF draw", rows * 2048, limits.cos, [&](const bq::Execution& execution) {
    return bq::sample(rbf, x, {.noise_variance = 0.01}, bq::Rff{{.execution = execution}}).y;
  });
  compare("SSBQ, R = 500", rows * 1e6, limits.flops, [&](const bq::Execution& execution) {
    bq::Accumulator sums{
        rbf, bq::Uniform{Vector::Zero(4), 1},
        bq::SparseSpectrum{{.frequencies = 500, .execution = execution}, bq::Analytic{}}};
    sums.add(x, y);
    return Vector::Constant(1, sums.condition(1).estimate().mean);
  });
  const Index nodes = scaled(160, 1.0 / 3);
  compare("FFBQ in 3-D", 3 * std::pow(bq::detail::smooth_size(2 * nodes + 23), 3), limits.fft,
          [&](const bq::Execution& execution) {
            const bq::Fft op{{.grid = bq::FixedGrid{0, 1, nodes},
                              .memory_budget = std::size_t{16} << 30U,
                              .execution = execution}};
            return bq::embed(bq::Matern32{0.2}, bq::Uniform{{0, 0, 0}, 1}, op)
                .at(x.topLeftCorner(1000, 3));
          });
  const Index size = scaled(1e4, 0.5);
  const auto data = bq::detail::checked_observations(x.topRows(size), y.head(size), 0.1, 4);
  compare("likelihood and gradient", std::pow(size, 3), limits.flops,
          [&](const bq::Execution& execution) {
            Vector gradient;
            bq::detail::exact_likelihood_on(execution)({bq::Matern52{0.5}, 4}, 0, data, &gradient);
            return gradient;
          });
}

}  // namespace

int main(int count, char** arguments) try {
  run_all(std::clamp(count > 1 ? std::stod(arguments[1]) : 1, 1e-3, 1.0));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
