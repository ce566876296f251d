// A host that uses FFTW, OpenMP, threads and floating-point traps for itself.

#include <fftw3.h>

#include <cfenv>
#include <thread>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "support/testing.hpp"

namespace {

/// A little of each kind of work: FFTs, dense algebra in and out of parallel tasks, and the
/// default.
Vector varied_work() {
  const bq::Uniform square{{0, 0}, {1, 1}};
  const Matrix x = bq::sobol_design(square, 1500);
  const auto draw = [&](const auto& sampler) {
    return bq::sample(bq::Rbf{0.3}, x, {.noise_variance = 0.01}, sampler).y;
  };
  const Vector y = draw(bq::Nufft{});
  const auto by = [&](const auto& policy) {
    return bq::Estimator{bq::Rbf{0.3}, square, policy}
        .condition(x, y, {.noise_variance = 0.01})
        .estimate()
        .mean;
  };
  const Vector smooth = (x.col(0) + 2 * x.col(1)).head(30).array().exp().log1p();
  return vec({by(bq::Fft{}), by(bq::Equispaced{}), by(bq::Nystrom{}),
              draw(bq::PreconditionedCiq{}).mean(),
              1e-4 * bq::integrate(x.topRows(30), smooth, square).mean});
}

void plan_a_transform(int size) {
  std::vector<double> values(size);
  fftw_destroy_plan(fftw_plan_r2r_1d(size, values.data(), values.data(), FFTW_R2HC, FFTW_ESTIMATE));
}

}  // namespace

TEST_CASE("the host may call fftw_cleanup between calls", "[host]") {
  const Vector before = varied_work();
  const bq::Embedding kept = bq::embed(bq::Rbf{1}, bq::Gaussian{0, 1}, bq::Fft{});
  fftw_cleanup();
  plan_a_transform(96);
  CHECK(gap(varied_work(), before) == 0);
  CHECK(gap(kept.at(vec(0.5))[0], 0.664265347050633) < 1e-10);
}

TEST_CASE("the host may plan transforms while we do", "[host]") {
  std::atomic<bool> done = false;
  std::thread host([&] {
    for (int size = 0; !done; ++size) {
      plan_a_transform(64 + size % 500);
    }
  });
  double worst = 0;
  for (Index nodes = 200; nodes < 600; ++nodes) {
    worst = std::max(worst, gap(mean_on_grid_elsewhere(nodes), 0.664265347050633));
  }
  done = true;
  host.join();
  CHECK(worst < 1e-10);
}

TEST_CASE("the host's threads may call at once", "[host]") {
  std::vector<Vector> results(3);
  std::vector<std::thread> threads;
  for (Vector& result : results) {
    threads.emplace_back([&result] { result = varied_work(); });
  }
  std::for_each(threads.begin(), threads.end(), std::mem_fn(&std::thread::join));
  const Vector alone = varied_work();
  for (const Vector& result : results) {
    CHECK(gap(result, alone) < 1e-9);
  }
}

TEST_CASE("the host's threads may end, and others call after them", "[host]") {
  std::atomic<int> tasks = 0;
  const auto share_loops = [&] {
    detail::with_threads_at_hand([&] {
      for (int loop = 0; loop < 10; ++loop) {
        detail::parallel_for(2, detail::parallel_work, [&](Index) {
          std::this_thread::sleep_for(std::chrono::microseconds(100));
          ++tasks;
        });
      }
    });
  };
  for (int round = 0; round < 100; ++round) {
    std::thread first(share_loops);
    std::thread second(share_loops);
    first.join();
    second.join();
  }
  CHECK(tasks == 4000);
}

#ifdef _OPENMP
TEST_CASE("the host may call from a parallel region, and keeps its settings", "[host]") {
  const int threads = omp_get_max_threads();
  const int levels = omp_get_max_active_levels();
  const Vector alone = varied_work();
  for (const int nesting : {1, 2}) {
    omp_set_max_active_levels(nesting);
    std::vector<Vector> results(2);
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 2; ++i) {
      results[i] = varied_work();
    }
    CHECK(gap(results[0], alone) < 1e-9);
    CHECK(gap(results[1], alone) < 1e-9);
    CHECK(omp_get_max_active_levels() == nesting);
  }
  omp_set_max_active_levels(levels);
  CHECK(omp_get_max_threads() == threads);
}

#if defined(__GLIBC__) && defined(__x86_64__)
TEST_CASE("a host that traps NaN need hold its traps only on the calling thread", "[host]") {
  constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  // A flag that an earlier test left would trap at the next x87 instruction.
  const auto trap = [] {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(traps);
  };
  // LLVM's OpenMP undoes a change that is made only inside a region.
  trap();
#pragma omp parallel
  trap();
  std::fenv_t hosts{};
  std::feholdexcept(&hosts);
  const Vector result = varied_work();
  std::atomic<int> trapping = 0;
  detail::parallel_for(64, detail::parallel_work, [&](Index) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
    trapping |= fegetexcept();
  });
  std::fesetenv(&hosts);
  std::atomic<int> kept = traps;
#pragma omp parallel
  kept &= fedisableexcept(traps);
  fedisableexcept(traps);
  CHECK(trapping == 0);
  CHECK(kept == traps);
  CHECK(gap(result, varied_work()) == 0);
}
#endif
#endif
