#pragma once

#include <bquad/models/low_rank/model.hpp>
#include <cstdint>

namespace bquad {

struct SparseSpectrumOptions {
  /// R: the model has a cosine and a sine for each.
  Index frequencies = 100;
  /// Whether `fit` learns the frequencies themselves, and not just their scale on each axis.
  bool learn_frequencies = false;
  std::uint64_t seed = 0;
  /// Of the passes over the data.
  Execution execution{};
};

namespace detail {

LowRankRecipe sparse_spectrum_recipe(const SparseSpectrumOptions& options,
                                     const AnyMeasure& measure, FeatureRule rule);

}  // namespace detail

/// Sparse-spectrum Bayesian quadrature: R frequencies from the kernel's spectrum, at a cost of
/// N R^2. The operator finds the means of their features.
template <class O = Automatic>
class SparseSpectrum {
 public:
  using MeansOperator = O;

  SparseSpectrum() = default;
  explicit SparseSpectrum(const SparseSpectrumOptions& options, O op = {})
      : options_(options), operator_(std::move(op)) {}

  template <class K, class M>
  [[nodiscard]] detail::LowRankRecipe recipe(const M& /*measure*/,
                                             const detail::AnyMeasure& erased) const {
    static_assert(SpectralKernel<detail::CheckedAs<K>>,
                  "bquad: SparseSpectrum needs a kernel with spectrum(); use Nystrom");
    detail::check_feature_operator<O, M>();
    return detail::sparse_spectrum_recipe(options_, erased,
                                          detail::feature_rule(operator_, erased));
  }

 private:
  SparseSpectrumOptions options_;
  O operator_;
};

SparseSpectrum() -> SparseSpectrum<>;

SparseSpectrum(SparseSpectrumOptions) -> SparseSpectrum<>;

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/sparse_spectrum.ipp>
#endif
