#pragma once

#include <bquad/fit.hpp>
#include <bquad/models/solution.hpp>
#include <vector>

namespace bquad {

/// The integral of the function that has values `y` at the rows of `x`, in the user's own units. It
/// is `fit(x, y, measure, options).integral()`, and throws as `fit` does.
template <Measure M>
Estimate integrate(const detail::Points& x, const detail::ConstBlock& y, const M& measure,
                   const IntegrateOptions& options = {}) {
  Automatic::check<Rbf, M>();
  // With no `Surrogate`, its other questions need not be compiled.
  return detail::fit_model(x, y, detail::erase_measure(measure), options).integral;
}

template <class X, class Y, Measure M>
  requires detail::PlainTable<X, Y>
Estimate integrate(const X& x, const Y& y, const M& measure, const IntegrateOptions& options = {}) {
  return integrate(detail::as_columns(x), detail::as_columns(y), measure, options);
}

/// One estimate for each column of `ys`, each with a fit of its own.
template <Measure M>
std::vector<Estimate> integrate_each(const detail::Points& x, const detail::ConstBlock& ys,
                                     const M& measure, IntegrateOptions options = {}) {
  detail::require(ys.cols() > 0, "ys has no columns, but must have one for each output");
  detail::require_all_finite("ys", ys);
  detail::require(ys.cols() == 1 || options.gradients.size() == 0,
                  "gradients are given, but ys has ", ys.cols(),
                  " columns; call integrate for each, with its own gradients");
  const Progress whole = options.progress;
  std::vector<Estimate> estimates;
  for (Index column = 0; column < ys.cols(); ++column) {
    options.progress = detail::part_of(whole, column, ys.cols());
    estimates.push_back(integrate(x, ys.col(column), measure, options));
  }
  return estimates;
}

}  // namespace bquad
