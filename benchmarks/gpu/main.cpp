// Times each job on the GPU, transfers included, beside all of the CPU's cores. The CPU does a
// smaller job, whose answer must agree with the GPU's, and its time is scaled up by the work. The
// jobs that have targets come first, and each line is printed as it is known.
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

/// The best of up to four runs. A long one is not repeated, since loading libraries adds little to
/// it.
double seconds(const std::function<void()>& work) {
  double best = bq::detail::infinity;
  double total = 0;
  for (int run = 0; run < 4 && total < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    const double taken =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    best = std::min(best, taken);
    total += taken;
  }
  return best;
}

/// Operations a second, on data that is already on the device.
double device_rate(double operations, const std::function<void()>& work) {
  return operations / seconds([&] {
           work();
           gpu::check(cudaDeviceSynchronize(), "finish the work");
         });
}

/// In a term of the RBF kernel with 2 inputs and of a cosine with 4, as ceiling.py counts them.
constexpr double kernel_operations = 44;
constexpr double cosine_operations = 35;

/// What the card's libraries do with nothing around them: operations and nodes a second.
struct Limits {
  explicit Limits(double scale) {
    const gpu::Context context(0, {});
    peak = context.peak();
    gpu::Array first = context.array();
    gpu::Array second = context.array();
    gpu::Array third = context.array();
    const auto side = static_cast<Index>(8192 * std::sqrt(scale));
    const gpu::View square = first.holding(bq::Random(1).uniforms(side, side));
    const gpu::View out = second.zeros(side, side);
    blas = device_rate(2 * std::pow(side, 3),
                       [&] { context.add_product(out, square, bq::detail::As::is, square); });
    const Index edge = bq::detail::smooth_size(static_cast<Index>(512 * std::cbrt(scale)));
    const gpu::FftPlan plan({edge, edge, edge}, CUFFT_D2Z);
    const gpu::View grid = third.zeros(edge + 2, edge * edge);
    fft = device_rate(std::pow(edge, 3), [&] { plan.forward(grid); });
  }

  double peak;
  double blas;
  double fft;
};

struct Job {
  std::string name;
  /// Of rows, or whatever else the job grows with.
  double size;
  /// The work grows as this power of the size.
  double power;
  /// The seconds in which the card would do the work of a size, at its limit; empty if it has none.
  std::function<double(double)> ideal;
  std::function<Vector(Index, const bq::Execution&)> work;
  /// On the relative gap between the answers.
  double tolerance = 1e-10;
  /// The share of the work that the CPU does.
  double cpu_share = 1.0 / 64;
  /// Gives the answer to compare, if `work` gives none.
  std::function<Vector(Index, const bq::Execution&)> answer{};
};

/// Returns whether the answers agree.
bool compare(const Job& job, double scale, const bq::Execution& device) {
  const auto size_for = [&](double share) {
    return static_cast<Index>(job.size * std::pow(scale * share, 1 / job.power));
  };
  const Index size = size_for(1);
  const Index smaller = size_for(job.cpu_share);
  Vector there;
  Vector here;
  const double card = seconds([&] { there = job.work(size, device); });
  const double cpu = seconds([&] { here = job.work(smaller, {}); }) / job.cpu_share;
  if (job.answer) {
    here = job.answer(smaller, {});
    there = job.answer(smaller, device);
  } else if (smaller < size) {
    there = job.work(smaller, device);
  }
  const double gap = (here - there).norm() / here.norm();
  const double of_limit = job.ideal ? job.ideal(static_cast<double>(size)) / card : 0;
  std::printf("%-26s %9.3f %9.4f %8.1f %8.0f%% %9.0e%s\n", job.name.c_str(), cpu, card, cpu / card,
              100 * of_limit, gap, gap < job.tolerance ? "" : "  THE ANSWERS DIFFER");
  std::fflush(stdout);
  return gap < job.tolerance;
}

/// The rows that every job takes its points from.
struct Rows {
  Matrix x = bq::Random(1).uniforms(1'000'000, 4);
  Vector y = (3 * x.rowwise().sum()).array().sin();
  bq::Rbf rbf{0.5};
};

Job monte_carlo_means(const Rows& rows, const Limits& limits) {
  constexpr Index targets = 10'000;
  return {"Monte Carlo means", 1e7, 1,
          [&](double samples) { return targets * samples * kernel_operations / limits.peak; },
          [&](Index samples, const bq::Execution& execution) {
            return bq::embed(rows.rbf, bq::Gaussian{{0, 0}, 1},
                             bq::MonteCarlo{{.samples = samples, .execution = execution}})
                .at(rows.x.topLeftCorner(targets, 2));
          }};
}

Job rff_draw(const Rows& rows, const Limits& limits, Index features) {
  return {bq::detail::text("RFF draw, D = ", features), 1e6, 1,
          [&, features](double n) {
            return n * static_cast<double>(features) / 2 * cosine_operations / limits.peak;
          },
          [&, features](Index n, const bq::Execution& execution) {
            return bq::sample(rows.rbf, rows.x.topRows(n), {.noise_variance = 0.01},
                              bq::Rff{{.features = features, .execution = execution}})
                .y;
          }};
}

/// Only the sums are timed, since only their work grows with the rows.
Job ssbq_sums(const Rows& rows, const Limits& limits, Index count) {
  const auto sums_of = [&, count](Index n, const bq::Execution& execution) {
    bq::Accumulator sums{
        rows.rbf, bq::Uniform{Vector::Zero(4), 1},
        bq::SparseSpectrum{{.frequencies = count, .execution = execution}, bq::Analytic{}}};
    sums.add(rows.x.topRows(n), rows.y.head(n));
    return sums;
  };
  return {.name = bq::detail::text("SSBQ's sums, R = ", count),
          .size = 1e6,
          .power = 1,
          .ideal = [&, count](double n) { return n * std::pow(2 * count, 2) / limits.blas; },
          .work = [=](Index n, const bq::Execution& on) { return sums_of(n, on), Vector(); },
          .answer = [=](Index n, const bq::Execution& on) -> Vector {
            return Vector::Constant(1, sums_of(n, on).condition(1).estimate().mean);
          }};
}

/// Its searches stop at slightly different places, so its answers agree only to about their sd.
/// Their cost does not scale with the rows, so the CPU does the whole job.
Job exact_default(const Rows& rows) {
  return {"the default, exact",
          2e4,
          3,
          {},
          [&](Index n, const bq::Execution& execution) {
            const Vector noisy = rows.y.head(n) + 0.01 * bq::Random(2).normals(n);
            return Vector::Constant(
                       1, bq::integrate(rows.x.topRows(n), noisy, bq::Uniform{Vector::Zero(4), 1},
                                        {.memory_budget = std::size_t{64} << 30U,
                                         .model = {.method = bq::Method::separable},
                                         .execution = execution})
                              .mean)
                .eval();
          },
          1e-3,
          1};
}

Job matrix_free_product(const Rows& rows, const Limits& limits) {
  return {
      "matrix-free product", 1e6, 2,
      [&](double n) { return n * n * kernel_operations / limits.peak; },
      [&](Index n, const bq::Execution& execution) {
        const Matrix x = rows.x.topLeftCorner(n, 2);
        return Vector(bq::detail::kernel_product(execution, {rows.rbf, 2}, x)(x, rows.y.head(n)));
      }};
}

Job ffbq(const Rows& rows, const Limits& limits) {
  return {"FFBQ in 3-D", 160, 3,
          [&](double nodes) {
            return 3 * std::pow(bq::detail::smooth_size(2 * std::lround(nodes) + 23), 3) /
                   limits.fft;
          },
          [&](Index nodes, const bq::Execution& execution) {
            const bq::Fft op{{.grid = bq::FixedGrid{0, 1, nodes},
                              .memory_budget = std::size_t{16} << 30U,
                              .execution = execution}};
            return bq::embed(bq::Matern32{0.2}, bq::Uniform{{0, 0, 0}, 1}, op)
                .at(rows.x.topLeftCorner(1000, 3));
          }};
}

Job likelihood_gradient(const Rows& rows, const Limits& limits) {
  return {"likelihood and gradient", 1e4, 3, [&](double n) { return n * n * n / limits.blas; },
          [&](Index n, const bq::Execution& execution) {
            const auto data =
                bq::detail::checked_observations(rows.x.topRows(n), rows.y.head(n), 0.1, 4);
            Vector gradient;
            bq::detail::exact_likelihood_on(execution)({bq::Matern52{0.5}, 4}, 0, data, &gradient);
            return gradient;
          }};
}

/// A job that fails does not stop the others.
bool run_all(double scale) {
  const bq::Cuda device;
  const Limits limits(scale);
  cudaDeviceProp properties{};
  gpu::check(cudaGetDeviceProperties(&properties, 0), "describe the device");
  std::printf("%s: a peak of %.1f TFLOP/s, and %.1f in cuBLAS\n", properties.name,
              limits.peak / 1e12, limits.blas / 1e12);
  std::printf("%-26s %9s %9s %8s %9s %9s\n", "work", "CPU s", "GPU s", "ratio", "of limit", "gap");
  const Rows rows;
  bool all_agree = true;
  for (const Job& job :
       {monte_carlo_means(rows, limits), rff_draw(rows, limits, Index{1} << 18U),
        ssbq_sums(rows, limits, 1000), exact_default(rows), likelihood_gradient(rows, limits),
        matrix_free_product(rows, limits), ffbq(rows, limits), rff_draw(rows, limits, 4096),
        ssbq_sums(rows, limits, 500), ssbq_sums(rows, limits, 2000)}) {
    try {
      all_agree = compare(job, scale, device) && all_agree;
    } catch (const std::exception& error) {
      std::printf("%-26s %s\n", job.name.c_str(), error.what());
      all_agree = false;
    }
  }
  return all_agree;
}

}  // namespace

int main(int count, char** arguments) try {
  return run_all(std::clamp(count > 1 ? std::stod(arguments[1]) : 1, 1e-3, 1.0)) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
