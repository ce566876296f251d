#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/core/progress.hpp>
#include <bquad/core/warning.hpp>
#include <bquad/sampling/random_function.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bquad {

/// The options of `sample`, `sample_many` and `sample_with_integral`.
struct SampleOptions {
  /// The variance of the noise added to each value, in the squared units of y: one for all points,
  /// or one for each. Only `Cholesky` and `Rff` accept zero.
  Numbers noise_variance = 0;
  /// The total variation distance allowed between the distribution of a draw and the exact one,
  /// between 0 and 1; 0.01 if not given. Setting it with zero noise throws `std::invalid_argument`.
  std::optional<double> total_variation{};
  /// The same seed gives the same draws, for any number of threads.
  std::uint64_t seed = 0;
  /// In bytes. It also steers the default sampler away from methods that would not fit.
  std::size_t memory_budget = default_memory_budget;
  /// If it returns false, `Cancelled` is thrown.
  Progress progress{};
};

/// One sample of a Gaussian process at given points, with noise.
struct Draw {
  /// A value for each row of x.
  Vector y{};
  /// A bound on the total variation distance between the distribution of `y` and the exact one,
  /// rounding aside: 0 is exact, and 1 says nothing. The draw is called certified if this is at
  /// most the `total_variation` asked for.
  double total_variation_bound = 1;
  /// The sampler that ran: "cholesky", "nufft", "pciq", "ciq" or "rff".
  std::string method{};
  /// The Lanczos steps taken, if any.
  Index iterations = 0;
  /// The rank of the Cholesky factor or the preconditioner, or the number of Fourier features.
  Index rank = 0;
  /// The process without its noise, anywhere. Only `Rff` gives it.
  std::optional<RandomFunction> function{};
  /// `uncertified` if the bound is above that asked for; `jitter` if noise had to be added.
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
