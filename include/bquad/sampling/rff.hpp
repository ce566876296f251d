#pragma once

#include <bquad/sampling/sample.hpp>
#include <vector>

namespace bquad {

/// The options of `Rff`.
struct RffOptions {
  /// D: a cosine and a sine for each of D/2 frequencies. The time grows as D, and the error in the
  /// covariance falls as 1/sqrt(D).
  Index features = 4096;
  /// Where the features are summed.
  Execution execution{};
};

/// Random Fourier features: a sampler for any kernel with a spectrum, in memory linear in n. Its
/// bound on the total variation is usually 1, which says nothing, but the draw is a function that
/// can be evaluated anywhere and integrated exactly: see `Draw::function`.
class Rff {
 public:
  Rff() = default;

  /// Throws `std::invalid_argument` unless `features` is even and positive.
  explicit Rff(const RffOptions& options);

  /// For the library's use.
  static constexpr detail::Needs needs = detail::needs_spectrum;

  /// These two are for the library's use; call `sample`.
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
