#pragma once

#include <bquad/active/evaluations.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/operators/automatic.hpp>

namespace bquad {
namespace detail {

ActiveEstimate integrate_actively(const Function& f, const AnyMeasure& measure,
                                  const ActiveOptions& options);

}  // namespace detail

/// The integral of f, at points that the library chooses. f takes a `Vector` and returns a finite
/// number, and is called from this thread alone.
///
/// Throws `std::invalid_argument` for bad options, before any evaluation. Any later failure throws
/// `EvaluationError`, which holds the evaluations so far.
template <detail::Integrand F, Measure M>
ActiveEstimate integrate(F&& f, const M& measure, const ActiveOptions& options = {}) {
  Automatic::check<Rbf, M>();
  return detail::integrate_actively(detail::one_output(f), detail::erase_measure(measure), options);
}

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/active/integrate.ipp>
#endif
