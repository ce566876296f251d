#pragma once

// Charts of the fit.

#include "report/plots/svg.hpp"
#include "report/result.hpp"

namespace programs {

inline constexpr const char* plot_start = "<svg";

inline constexpr const char* curve_style = "stroke='#08519c'";

/// The integral's posterior, the leave-one-out check and, with one or two inputs, the fitted
/// function.
std::vector<Panel> fit_panels(const Result& result, std::optional<double> true_value);

/// Those, in a row for each target.
std::string svg_plot(const std::vector<Result>& results, std::optional<double> true_value);

}  // namespace programs
