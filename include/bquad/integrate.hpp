#pragma once

#include <bquad/kernels/radial.hpp>
#include <bquad/models/solution.hpp>
#include <bquad/operators/automatic.hpp>
#include <cstdint>
#include <map>
#include <vector>

namespace bquad {

struct IntegrateOptions {
  /// One value, or one for each point. Fitted if not given.
  Numbers noise_variance{};
  /// Lengthscales to hold at these values, by axis.
  std::map<Index, double> fixed_lengthscales{};
  std::uint64_t seed = 0;
  std::size_t memory_budget = default_memory_budget;
  Progress progress{};
};

namespace detail {

FitOptions fit_options(const IntegrateOptions& options);

Solution default_solution(const Points& x, const ConstBlock& y, const AnyMeasure& measure,
                          const FitOptions& options);

}  // namespace detail

/// The integral of the function that has values `y` at the rows of `x`, in the user's own units.
template <Measure M>
Estimate integrate(const detail::Points& x, const detail::ConstBlock& y, const M& measure,
                   const IntegrateOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::default_solution(x, y, detail::erase_measure(measure),
                                  detail::fit_options(options))
      .estimate;
}

/// One estimate for each column of `ys`, each with a fit of its own.
template <Measure M>
std::vector<Estimate> integrate_each(const detail::Points& x, const detail::ConstBlock& ys,
                                     const M& measure, IntegrateOptions options = {}) {
  detail::require(ys.cols() > 0, "ys has no columns, but must have one for each output");
  detail::require_all_finite("ys", ys);
  const Progress whole = options.progress;
  std::vector<Estimate> estimates;
  for (Index column = 0; column < ys.cols(); ++column) {
    options.progress = detail::part_of(whole, column, ys.cols());
    estimates.push_back(integrate(x, ys.col(column), measure, options));
  }
  return estimates;
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/integrate.ipp>
#endif
