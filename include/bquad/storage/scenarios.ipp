#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/storage/scenarios.hpp>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Record scenario_record(const Scenario& scenario) {
  std::vector<Index> inputs;
  std::vector<double> values;
  for (const auto& [input, value] : scenario.held()) {
    inputs.push_back(input);
    values.push_back(value);
  }
  Record record{{"held_inputs", inputs}, {"held_values", Numbers(values).values()}};
  if (!scenario.other()) {
    return record;
  }
  const Record measure = measure_record(*scenario.other());
  try {
    load_measure(measure, nullptr);
  } catch (const std::invalid_argument&) {
    fail<Unsupported>(
        "a fit under a law of your own cannot be saved; save the fit that it came from, and call "
        "under again after loading");
  }
  return record.with("measure", measure);
}

}  // namespace bquad::detail
