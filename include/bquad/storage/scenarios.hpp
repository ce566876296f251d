#pragma once

#include <bquad/analysis/functions/scenario.hpp>
#include <bquad/ensemble/records/record.hpp>
#include <bquad/measures/run_time.hpp>
#include <bquad/storage/measures.hpp>

namespace bquad::detail {

/// Throws `Unsupported` if its measure is the user's own, which could not be loaded.
Record scenario_record(const Scenario& scenario);

/// A `Surrogate` or `Outputs` as it was asked when it was saved.
template <class Fit>
Fit as_saved(Fit fit, const Record& record, Index dimension) {
  if (record.has("scenario")) {
    const Record& scenario = record["scenario"];
    if (scenario.has("measure")) {
      fit = fit.under(RunTimeMeasure(load_measure(scenario["measure"], nullptr)));
    }
    const std::vector<Index> inputs = scenario["held_inputs"].indices(dimension);
    const Vector& values = scenario["held_values"].numbers(std::ssize(inputs));
    for (Index place = 0; place < values.size(); ++place) {
      fit = fit.given(inputs[place], values[place]);
    }
  }
  return record["without_noise"].flag() ? fit.without_noise() : fit;
}

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/storage/scenarios.ipp>
#endif
