#pragma once

#include <bquad/active/evaluations.hpp>
#include <bquad/measures/any_measure.hpp>

namespace bquad {
namespace detail {

ActiveEstimate find_evidence(const Function& log_likelihood, const AnyMeasure& prior,
                             const ActiveOptions& options);

}  // namespace detail

/// The log evidence ln Z, where Z is the likelihood's integral over the prior. The result's `mean`
/// and `sd`, and the tolerances, are for ln Z. `log_likelihood` takes a `Vector`, and may return
/// minus infinity. The search follows one peak of the posterior, however narrow;
/// docs/choosing-points.md says what can be missed.
///
/// Throws `std::invalid_argument` for bad options, before any evaluation. Any later failure throws
/// `EvaluationError`.
template <detail::Integrand F, Measure M>
ActiveEstimate log_evidence(F&& log_likelihood, const M& prior, const ActiveOptions& options = {}) {
  static_assert(
      DensityMeasure<M> || ProductMeasure<M>,
      "bquad: log_evidence needs a prior with density() and support(); for samples, use integrate");
  return detail::find_evidence([&](const Vector& x) -> double { return log_likelihood(x); },
                               detail::erase_measure(prior), options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence.ipp>
#endif
