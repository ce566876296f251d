#pragma once

#include <bquad/kernels/fourier_series.hpp>
#include <bquad/models/low_rank/model.hpp>
#include <memory>
#include <optional>

namespace bquad {

struct EquispacedOptions {
  /// On the kernel's error, relative to its variance.
  std::optional<double> tolerance{};
  /// A box that holds all the data. An accumulator's is otherwise the measure's support.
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

LowRankRecipe equispaced_recipe(const EquispacedOptions& options, const AnyMeasure& measure,
                                const MeansRule& rule);

}  // namespace detail

/// The exact posterior at a small fixed cost a point, for RBF and Matern kernels in up to 3
/// dimensions, by equispaced frequencies and non-uniform FFTs. The operator finds Z.
template <class O = Automatic>
class Equispaced {
 public:
  using MeansOperator = O;

  Equispaced() = default;
  explicit Equispaced(EquispacedOptions options, O op = {})
      : options_(std::move(options)), operator_(std::move(op)) {}

  template <class K, class M>
  [[nodiscard]] detail::LowRankRecipe recipe(const M& measure,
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
