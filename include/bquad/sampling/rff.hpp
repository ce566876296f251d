#pragma once

#include <bquad/sampling/draw.hpp>
#include <vector>

namespace bquad {

struct RffOptions {
  /// D: a cosine and a sine for each of D/2 frequencies.
  Index features = 4096;
  /// Of the sums of features.
  Execution execution{};
};

/// Random Fourier features, in memory linear in n. No useful certificate is within reach, but the
/// draw is a function with a known integral.
class Rff {
 public:
  Rff() = default;

  explicit Rff(const RffOptions& options);

  template <class K>
  static constexpr void check() {
    static_assert(SpectralKernel<K>,
                  "bquad: Rff needs a kernel with spectrum(); use Cholesky or PreconditionedCiq");
  }

  [[nodiscard]] std::vector<Draw> draws(const detail::SamplingTask& task) const;

 private:
  /// The feature lemma solved for the distance, plus the probability that it fails.
  [[nodiscard]] double bound(const detail::SamplingTask& task) const;

  Index features_ = RffOptions().features;
  Execution execution_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/sampling/rff.ipp>
#endif
