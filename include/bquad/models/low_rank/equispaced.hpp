#pragma once

#include <bquad/kernels/sums/fourier_series.hpp>
#include <bquad/models/low_rank/model.hpp>
#include <bquad/operators/automatic.hpp>
#include <memory>
#include <optional>

namespace bquad {

/// The options of `Equispaced`.
struct EquispacedOptions {
  /// The error allowed in the kernel, relative to its variance, between 0 and 1. If it is out of
  /// reach, `OverBudget` is thrown. Unset, the series stops at about 30,000 frequencies; set it to
  /// allow more.
  std::optional<double> tolerance{};
  /// A box that holds all the data; a point outside it throws `std::invalid_argument`. Unset, it is
  /// the data's bounding box, or for an `Accumulator` the measure's support. Widen it to predict
  /// far from the data.
  std::optional<Box> bounds{};
};

namespace detail {

/// With no tolerance set: as exact as a direct solve allows, and beyond that enough modes to leave
/// out 1e-5 of the variance, up to this many.
inline constexpr double modest_modes = 30000;

std::shared_ptr<const Basis> equispaced_basis(const EquispacedOptions& options,
                                              const AnyMeasure& measure, const MeansRule& rule,
                                              const BasisRequest& request,
                                              double most_modes = modest_modes);

ExactFitRecipe equispaced_recipe(const EquispacedOptions& options, const AnyMeasure& measure,
                                 const MeansRule& rule);

}  // namespace detail

/// A low-rank policy for `Estimator` and `Accumulator`: the kernel as a Fourier series with
/// equispaced frequencies, applied by non-uniform FFTs. It gives the exact posterior, to the
/// series' error, at a small fixed cost a point. It serves RBF and radial Matern kernels; more than
/// 3 dimensions throw `Unsupported`.
template <class O = Automatic>
class Equispaced {
 public:
  /// The operator that finds Z, the kernel's double integral.
  using MeansOperator = O;

  Equispaced() = default;

  /// The options are checked when the policy is used.
  explicit Equispaced(EquispacedOptions options, O op = {})
      : options_(std::move(options)), operator_(std::move(op)) {}

  /// These two are for the library's use.
  static constexpr detail::Needs needs = detail::needs_all;

  template <class K, class M>
  [[nodiscard]] detail::ExactFitRecipe recipe(const M& measure,
                                              const detail::AnyMeasure& erased) const {
    static_assert(
        detail::SeriesKernel<detail::CheckedAs<K>>,
        "bquad: Equispaced needs an RBF or radial Matern kernel; use Nystrom or SparseSpectrum");
    return detail::equispaced_recipe(options_, erased,
                                     detail::means_rule<K>(operator_, measure, erased));
  }

 private:
  EquispacedOptions options_;
  O operator_;
};

Equispaced() -> Equispaced<>;

Equispaced(EquispacedOptions) -> Equispaced<>;

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/equispaced.ipp>
#endif
