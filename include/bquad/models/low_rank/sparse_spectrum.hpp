#pragma once

#include <bquad/models/low_rank/model.hpp>
#include <bquad/operators/feature_means.hpp>
#include <cstdint>

namespace bquad {

/// The options of `SparseSpectrum`.
struct SparseSpectrumOptions {
  /// R, at least 1: the model has a cosine and a sine for each. More of them follow the kernel more
  /// closely. A `Cosines` kernel brings its own, and this is ignored.
  Index frequencies = 100;
  /// Whether `Estimator::fit` learns the frequencies themselves, and not just their scale on each
  /// axis. With it set, `condition` and `Accumulator` throw `Unsupported`.
  bool learn_frequencies = false;
  /// Draws the frequencies. Accumulators that are to be merged need the same one.
  std::uint64_t seed = 0;
  /// Where the features of the data are computed and summed.
  Execution execution{};
};

namespace detail {

/// As `ExactFitRecipe`, for frequencies that are drawn from the kernel's spectrum.
struct SparseSpectrumRecipe {
  static constexpr bool faithful_to_kernel = false;

  SparseSpectrumRecipe(SparseSpectrumOptions given, const AnyMeasure& measure,
                       FeatureRule feature_rule, MeansRule means_rule);

  [[nodiscard]] std::shared_ptr<const Basis> basis(const BasisRequest& request) const;
  [[nodiscard]] LearnedBasis learn(const BasisRequest& request, const Vector& spreads,
                                   const FitOptions& fit) const;

  /// A `Cosines` kernel's frequencies are taken as they are.
  [[nodiscard]] Matrix drawn(const BasisRequest& request) const;

  SparseSpectrumOptions options;
  Vector origin;
  FeatureRule rule;
  MeansRule means;
};

}  // namespace detail

/// A low-rank policy for `Estimator` and `Accumulator`: regression on Fourier features, with R
/// frequencies drawn from the kernel's spectrum. It serves any `SpectralKernel`, at a cost of N R^2
/// for N points.
template <class O = Automatic>
class SparseSpectrum {
 public:
  /// The operator that integrates the features: any built-in one but `Separable`.
  using MeansOperator = O;

  SparseSpectrum() = default;

  /// The options are checked when the policy is used.
  explicit SparseSpectrum(const SparseSpectrumOptions& options, O op = {})
      : options_(options), operator_(std::move(op)) {}

  /// These two are for the library's use.
  static constexpr detail::Needs needs = detail::needs_spectrum;

  template <class K, class M>
  [[nodiscard]] detail::SparseSpectrumRecipe recipe(const M& /*measure*/,
                                                    const detail::AnyMeasure& erased) const {
    static_assert(SpectralKernel<detail::CheckedAs<K>>,
                  "bquad: SparseSpectrum needs a kernel with spectrum(); use Nystrom");
    detail::check_feature_operator<O, M>();
    return {options_, erased, detail::feature_rule<M>(operator_, erased),
            detail::means_rule(detail::narrowed<K, M>(Automatic()), erased)};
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
