#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/kernels/erased/screened.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/measures/discrete.hpp>
#include <bquad/operators/wrapped.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

/// Under independent inputs, each categorical axis gives a factor: the likeness, or 1 with the
/// probability of the point's own category.
inline std::optional<KernelMeans> unordered_means(const Unordered& kernel,
                                                  const AnyMeasure& measure,
                                                  const PartialRule& rule) {
  std::vector<Marginal> marginals = measure.marginals;
  double pair_factor = 1;
  for (Index i = 0; i < kernel.likenesses().size(); ++i) {
    Marginal& law = marginals[kernel.axes()[i]];
    pair_factor *= std::lerp(kernel.likenesses()[i], 1.0,
                             Numbers(local_law(law).atoms.weights).values().squaredNorm());
    law = marginal::discrete(Unordered::common_value);
  }
  std::optional<KernelMeans> means =
      unwrapped_means(kernel.within(), erase_measure(Independent(marginals)), rule);
  if (!means) {
    return std::nullopt;
  }
  const auto factors = [kernel, laws = measure.marginals](const Points& x) {
    Vector products = Vector::Ones(x.rows());
    for (Index i = 0; i < kernel.likenesses().size(); ++i) {
      const Marginal& law = laws[kernel.axes()[i]];
      for (Index row = 0; row < x.rows(); ++row) {
        products[row] *=
            std::lerp(kernel.likenesses()[i], 1.0,
                      local_law(law).has_atoms() ? law.density(x(row, kernel.axes()[i])) : 0);
      }
    }
    return products;
  };
  means->at = [=, within = means->at](const Points& x) -> Vector {
    return products_of(within(kernel.collapsed(x)), factors(x));
  };
  means->total = Lazy<double>([=, within = means->total] { return pair_factor * within(); });
  means->replicates = nullptr;
  return means;
}

inline std::optional<KernelMeans> screened_means(const Screened& kernel, const AnyMeasure& measure,
                                                 const PartialRule& rule) {
  std::vector<Marginal> marginals;
  for (const Index axis : kernel.axes()) {
    marginals.push_back(measure.marginals[axis]);
  }
  std::optional<KernelMeans> means =
      unwrapped_means(kernel.within(), erase_measure(Independent(marginals)), rule);
  if (means) {
    means->at = [kernel, within = means->at](const Points& x) { return within(kernel.kept(x)); };
    means->replicates = nullptr;
  }
  return means;
}

BQUAD_INLINE std::optional<KernelMeans> unwrapped_means(const AnyKernel& kernel,
                                                        const AnyMeasure& measure,
                                                        const PartialRule& rule) {
  if (const auto* unordered = kernel.as<Unordered>(); unordered != nullptr && measure.factors()) {
    return unordered_means(*unordered, measure, rule);
  }
  if (const auto* screened = kernel.as<Screened>(); screened != nullptr && measure.factors()) {
    return screened_means(*screened, measure, rule);
  }
  return rule(kernel, measure);
}

}  // namespace bquad::detail
