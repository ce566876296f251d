#pragma once

#include <bquad/analysis/plain_arguments.hpp>
#include <bquad/analysis/surrogate.hpp>
#include <bquad/ensemble/level.hpp>
#include <bquad/ensemble/options.hpp>
#include <bquad/ensemble/row_stream.hpp>
#include <vector>

namespace bquad {

namespace detail {

FittedModel fit_model(const Points& x, const ConstBlock& y, const AnyMeasure& measure,
                      const IntegrateOptions& options);

Surrogate fit_surrogate(const Points& x, const ConstBlock& y, const AnyMeasure& measure,
                        const IntegrateOptions& options);

std::vector<Surrogate> fit_surrogates(const RowStream& given, const AnyMeasure& measure,
                                      const IntegrateOptions& options);

Surrogate fit_level_surrogate(const std::vector<Level>& levels, const AnyMeasure& measure,
                              const IntegrateOptions& options);

}  // namespace detail

/// Learns the function that has the values `y` at the rows of `x`, so that it can be integrated
/// over the measure and predicted. Everything is in the user's own units.
///
/// Throws `std::invalid_argument` if there are fewer than 2 rows, the sizes disagree or a number is
/// not finite; `OverBudget` if the work needs more memory than its budget; and `Cancelled` if the
/// progress callback says so.
template <Measure M>
Surrogate fit(const detail::Points& x, const detail::ConstBlock& y, const M& measure,
              const IntegrateOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::fit_surrogate(x, y, detail::erase_measure(measure), options);
}

/// The same, where `y` or the one column of `x` is a `std::vector`.
template <class X, class Y, Measure M>
  requires detail::PlainTable<X, Y>
Surrogate fit(const X& x, const Y& y, const M& measure, const IntegrateOptions& options = {}) {
  return fit(detail::as_columns(x), detail::as_columns(y), measure, options);
}

/// The same for a table of any length, in memory that does not grow with it: one surrogate for each
/// column of values. It reads the rows three times if it can, and otherwise once.
template <Measure M>
std::vector<Surrogate> fit_stream(const RowStream& stream, const M& measure,
                                  const IntegrateOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::fit_surrogates(stream, detail::erase_measure(measure), options);
}

/// Learns the last of `levels` with the help of those before it, which are cheaper versions of the
/// same function, the cheapest first. Their own uncertainty is in every interval.
///
/// `options.noise_variance` serves each level that states none, and `options.failed_points` are the
/// finest level's. Throws as `fit` does, naming the level; and if `levels` is empty, a cost is not
/// positive, or there are gradients in the options and not in their level.
template <Measure M>
Surrogate fit_levels(const std::vector<Level>& levels, const M& measure,
                     const IntegrateOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::fit_level_surrogate(levels, detail::erase_measure(measure), options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/fit.ipp>
#endif
