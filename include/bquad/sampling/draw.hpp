#pragma once

#include <bquad/core/progress.hpp>
#include <bquad/core/warning.hpp>
#include <bquad/sampling/random_function.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bquad {

struct SampleOptions {
  /// One value, or one for each point.
  Numbers noise_variance = 0;
  /// The distance from the exact law to certify; 0.01 if not given.
  std::optional<double> total_variation{};
  std::uint64_t seed = 0;
  std::size_t memory_budget = default_memory_budget;
  Progress progress{};
};

/// Values of a Gaussian process, with noise.
struct Draw {
  Vector y{};
  /// On the total variation between the law of `y` and the exact one, rounding aside.
  double total_variation_bound = 1;
  std::string method{};
  /// The Lanczos steps taken, and the rank of the preconditioner or the number of features.
  Index iterations = 0;
  Index rank = 0;
  /// The process without its noise, anywhere. Only `Rff` gives it.
  std::optional<RandomFunction> function{};
  std::vector<Warning> warnings{};
};

namespace detail {

/// A checked request for draws with covariance K + noise I. Noise beyond the least is added later,
/// which cannot make the draws easier to tell apart.
struct SamplingTask {
  AnyKernel kernel;
  Matrix x;
  Index count;
  double noise;
  double total_variation;
  const SampleOptions& options;

  [[nodiscard]] Index size() const { return x.rows(); }

  /// Each draw has its own stream, so it does not depend on how many are asked for.
  [[nodiscard]] Random stream(Index draw) const;

  void require_noise(std::string_view method) const;

  /// From a bound on the Frobenius norm of the covariance's error.
  [[nodiscard]] double variation_from(double covariance_error) const;
};

}  // namespace detail
}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/draw.ipp>
#endif
