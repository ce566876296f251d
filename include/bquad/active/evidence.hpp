#pragma once

#include <bquad/active/evaluations.hpp>
#include <bquad/measures/any_measure.hpp>

namespace bquad {
namespace detail {

ActiveEstimate find_evidence(const Function& log_likelihood, const AnyMeasure& prior,
                             const ActiveOptions& options);

}  // namespace detail

/// ln Z, the logarithm of the likelihood's integral over the prior, with its sd. It follows one
/// peak, however narrow; docs/choosing-points.md says what can be missed. Tolerances apply to ln Z.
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
