#pragma once

#include <bquad/operators/kernel_means.hpp>
#include <cstdint>
#include <optional>

namespace bquad {

struct AutomaticOptions {
  std::optional<double> tolerance{};
  std::uint64_t seed = 0;
  std::size_t memory_budget = default_memory_budget;
};

/// The first that applies of a closed form, Separable, Fft, QuasiMonteCarlo and MonteCarlo, chosen
/// for each term of a sum and each axis of a product.
class Automatic {
 public:
  Automatic() = default;
  explicit Automatic(const AutomaticOptions& options) : options_(options) {}

  template <class K, class M>
  static constexpr void check() {
    static_assert(DensityMeasure<M> || SampleableMeasure<M> || ProductMeasure<M>,
                  "bquad: a measure needs density() and support(), from_unit_cube(), sample() or "
                  "marginal(); add one of them");
  }

  [[nodiscard]] const AutomaticOptions& options() const { return options_; }

  [[nodiscard]] detail::KernelMeans means(const detail::AnyKernel& kernel,
                                          const detail::AnyMeasure& measure, double aim) const;

 private:
  AutomaticOptions options_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/operators/automatic.ipp>
#endif
