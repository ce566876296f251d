#pragma once

#include <algorithm>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/levels.hpp>
#include <bquad/ensemble/members/families.hpp>
#include <bquad/ensemble/members/lattice.hpp>
#include <bquad/ensemble/scale/stream.hpp>
#include <bquad/fit.hpp>
#include <memory>
#include <utility>

namespace bquad::detail {

/// The rows and the stated bounds have the last word on the integral.
inline FittedModel checked_model(FittedModel model) {
  const Ensemble& ensemble = *model.ensemble();
  model.integral = bounded(checked_integral(model.integral, ensemble), ensemble.settings().bounds,
                           ensemble.measure().mass);
  return model;
}

inline FittedModel fit_checked_model(const Points& x, const ConstBlock& y,
                                     const AnyMeasure& measure, const Settings& settings) {
  return checked_model(fitted_model(fit_ensemble({x, y, measure, settings}, measure, settings)));
}

BQUAD_INLINE FittedModel fit_model(const Points& x, const ConstBlock& y, const AnyMeasure& measure,
                                   const IntegrateOptions& options) {
  return with_any_lattice(fit_checked_model, x, y, measure, Settings(options));
}

BQUAD_INLINE Surrogate fit_surrogate(const Points& x, const ConstBlock& y,
                                     const AnyMeasure& measure, const IntegrateOptions& options) {
  return Surrogate(fit_model(x, y, measure, options));
}

/// The same stream, which refuses a value outside the bounds. It refers to its arguments.
inline RowStream within_bounds(const RowStream& stream, Index inputs, const Settings& settings) {
  const auto rows_read = shared_new<Index>(0);
  RowStream checked = stream;
  if (stream.read) {
    checked.read = [&stream, &settings, inputs, rows_read] {
      Matrix block = stream.read();
      settings.require_within_bounds(block.rightCols(std::max<Index>(block.cols() - inputs, 0)),
                                     *rows_read);
      *rows_read += block.rows();
      return block;
    };
  }
  if (stream.rewind) {
    checked.rewind = [&stream, rows_read] {
      stream.rewind();
      *rows_read = 0;
    };
  }
  return checked;
}

BQUAD_INLINE std::vector<Surrogate> fit_surrogates(const RowStream& given,
                                                   const AnyMeasure& measure,
                                                   const IntegrateOptions& options) {
  require(options.gradients.size() == 0,
          "gradients are given, but fit_stream takes none; call fit");
  const Settings settings(options);
  const RowStream stream = within_bounds(given, measure.dimension, settings);
  Matrix first = first_block(stream, measure, settings);
  std::vector<Surrogate> surrogates;
  if (hold_lattice(first, stream, measure, settings)) {
    for (Index column = measure.dimension; column < first.cols(); ++column) {
      surrogates.push_back(
          fit_surrogate(first.leftCols(measure.dimension), first.col(column), measure, options));
    }
    return surrogates;
  }
  for (const auto& ensemble : fit_streamed_ensembles(std::move(first), stream, measure, settings)) {
    surrogates.emplace_back(checked_model(fitted_model(ensemble)));
  }
  return surrogates;
}

BQUAD_INLINE Surrogate fit_level_surrogate(const std::vector<Level>& levels,
                                           const AnyMeasure& measure,
                                           const IntegrateOptions& options) {
  return Surrogate(checked_model(fit_level_model(levels, measure, options)));
}

}  // namespace bquad::detail
