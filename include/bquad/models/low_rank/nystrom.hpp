#pragma once

#include <bquad/models/low_rank/model.hpp>
#include <memory>

namespace bquad {

struct NystromOptions {
  /// The most inducing points to choose: from the data, or for a stream from the measure.
  Index rank = 256;
  /// In place of chosen ones, one in each row. Repeats are dropped.
  Matrix inducing_points{};
  /// Whether to move them to tighten the variational bound.
  bool train = false;
};

namespace detail {

std::shared_ptr<const Basis> nystrom_basis(const NystromOptions& options, const AnyMeasure& measure,
                                           const MeansRule& rule, const BasisRequest& request);

LowRankRecipe nystrom_recipe(const NystromOptions& options, const AnyMeasure& measure,
                             const MeansRule& rule);

}  // namespace detail

/// Titsias's sparse model, for any kernel, at a cost of N rank^2. The operator finds the kernel
/// means at the inducing points.
template <class O = Automatic>
class Nystrom {
 public:
  using MeansOperator = O;

  Nystrom() = default;
  explicit Nystrom(NystromOptions options, O op = {})
      : options_(std::move(options)), operator_(std::move(op)) {}

  template <class K, class M>
  [[nodiscard]] detail::LowRankRecipe recipe(const M& measure,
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
