#pragma once

// Charts of the output's distribution, and of the inputs' parts in it.

#include "report/plots/plot.hpp"

namespace programs {

/// The output's density, with any limits and thresholds marked, and its cumulative distribution.
std::vector<Panel> distribution_panels(const Result& result);

Panel indices_panel(const Result& result, const bquad::Sensitivity& sensitivity);
Panel shapley_panel(const Result& result, const std::vector<bquad::Quantity>& effects);

/// The few inputs that have a notable total index, the greatest first.
std::vector<Index> important_inputs(const bquad::Sensitivity& sensitivity);

/// One for each of these inputs that is continuous, all on the same scale.
std::vector<Panel> main_effect_panels(const Result& result, std::vector<Index> inputs);

}  // namespace programs
