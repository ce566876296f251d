#pragma once

#include <bquad/models/low_rank/model.hpp>
#include <bquad/operators/automatic.hpp>
#include <memory>

namespace bquad {

/// The options of `Nystrom`.
struct NystromOptions {
  /// The most inducing points to choose: from the data, or for an `Accumulator` from the measure.
  /// Raise it if the lengthscales are short beside the spread of the data.
  Index rank = 256;
  /// Your own, one in each row, in place of chosen ones; `rank` is then ignored. Repeats are
  /// dropped.
  Matrix inducing_points{};
  /// Whether to move the inducing points to tighten the variational bound on the likelihood. An
  /// `Accumulator` has no data to train on, and throws `std::invalid_argument`.
  bool train = false;
};

namespace detail {

std::shared_ptr<const Basis> nystrom_basis(const NystromOptions& options, const AnyMeasure& measure,
                                           const MeansRule& rule, const BasisRequest& request);

/// From the points and the factor of an earlier one.
std::shared_ptr<const Basis> nystrom_basis(const AnyKernel& kernel, Matrix points, Matrix factor,
                                           const MeansRule& rule);

ExactFitRecipe nystrom_recipe(const NystromOptions& options, const AnyMeasure& measure,
                              const MeansRule& rule);

}  // namespace detail

/// A low-rank policy for `Estimator` and `Accumulator`: Titsias's sparse Gaussian process, which
/// summarises the data by the function's values at inducing points. It serves any kernel, at a cost
/// of N rank^2 for N points.
template <class O = Automatic>
class Nystrom {
 public:
  /// The operator that finds the kernel means at the inducing points.
  using MeansOperator = O;

  Nystrom() = default;

  /// The options are checked when the policy is used.
  explicit Nystrom(NystromOptions options, O op = {})
      : options_(std::move(options)), operator_(std::move(op)) {}

  /// These two are for the library's use.
  static constexpr detail::Needs needs = detail::needs_all;

  template <class K, class M>
  [[nodiscard]] detail::ExactFitRecipe recipe(const M& measure,
                                              const detail::AnyMeasure& erased) const {
    return detail::nystrom_recipe(options_, erased,
                                  detail::means_rule<K>(operator_, measure, erased));
  }

 private:
  NystromOptions options_;
  O operator_;
};

Nystrom() -> Nystrom<>;

Nystrom(NystromOptions) -> Nystrom<>;

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/models/low_rank/nystrom.ipp>
#endif
