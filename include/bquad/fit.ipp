#pragma once

#include <bquad/ensemble/stream.hpp>
#include <bquad/fit.hpp>

namespace bquad::detail {

BQUAD_INLINE Surrogate fit_surrogate(const Points& x, const ConstBlock& y,
                                     const AnyMeasure& measure, const IntegrateOptions& options) {
  return Surrogate(fit_ensemble(x, y, measure, Settings(options)));
}

BQUAD_INLINE std::vector<Surrogate> fit_surrogates(const RowStream& stream,
                                                   const AnyMeasure& measure,
                                                   const IntegrateOptions& options) {
  std::vector<Surrogate> surrogates;
  for (const auto& ensemble : fit_streamed_ensembles(stream, measure, Settings(options))) {
    surrogates.emplace_back(ensemble);
  }
  return surrogates;
}

}  // namespace bquad::detail
