// Times every operator, model and sampler, and the limits of the machine. It takes Google
// Benchmark's flags. Names that start with "huge/" take minutes, and run only if a filter asks.

#include "harness.hpp"

int main(int count, char** arguments) try {
  speed::add_limits();
  speed::add_operators();
  speed::add_models();
  speed::add_samplers();
  benchmark::Initialize(&count, arguments);
  const std::string filter = benchmark::GetBenchmarkFilter();
  benchmark::RunSpecifiedBenchmarks(filter.empty() ? "-^huge/" : filter);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
