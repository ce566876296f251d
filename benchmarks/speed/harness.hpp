#pragma once

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <bquad/bquad.hpp>
#include <fstream>

#include "problems/genz.hpp"
#include "problems/users.hpp"

namespace speed {

namespace bq = bquad;
using bq::Index;
using bq::Matrix;
using bq::Vector;
using problems::unit_cube;

/// A field of /proc/self/status, in MiB.
inline double memory_field(const std::string& name) {
  std::ifstream status("/proc/self/status");
  double kibibytes = 0;
  for (std::string word; status >> word && word != name;) {
  }
  status >> kibibytes;
  return kibibytes / 1024;
}

/// Registers work whose set-up is not timed. `items` is the count of elementary operations, from
/// which a rate is reported; the peak memory is that above what the set-up holds.
inline void add(const std::string& name, double items,
                const std::function<std::function<double()>()>& set_up) {
  benchmark::RegisterBenchmark(
      name.c_str(),
      [=](benchmark::State& state) {
        const std::function<double()> work = set_up();
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
        const double before = memory_field("VmRSS:");
        double answer = 0;
        for ([[maybe_unused]] const auto iteration : state) {
          answer = work();
          benchmark::DoNotOptimize(answer);
        }
        state.counters["rate"] = {items, benchmark::Counter::kIsIterationInvariantRate};
        state.counters["peak_MiB"] = memory_field("VmHWM:") - before;
        state.counters["answer"] = answer;
      })
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

template <class... Parts>
std::string name(const Parts&... parts) {
  return bq::detail::text(parts...);
}

/// The same in every language: a Kronecker sequence, whose steps are the roots of the primes.
inline Matrix shared_points(Index size, Index dimension) {
  constexpr std::array primes{2, 3, 5, 7, 11, 13, 17, 19};
  return Matrix::NullaryExpr(size, dimension, [&](Index row, Index axis) {
    return std::fmod(static_cast<double>(row + 1) * std::sqrt(primes.at(axis)), 1.0);
  });
}

inline Vector shared_values(const Matrix& x) {
  return (3 * x.rowwise().sum()).array().sin() + x.col(0).array().square();
}

void add_limits();
void add_operators();
void add_models();
void add_samplers();

}  // namespace speed
