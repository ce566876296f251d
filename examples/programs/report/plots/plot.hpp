#pragma once

// Charts of the fit.

#include "report/plots/svg.hpp"
#include "report/result.hpp"

namespace programs {

inline constexpr const char* plot_start = "<svg";

inline constexpr const char* curve_style = "stroke='#08519c'";
inline constexpr const char* limit_colour = "#cb181d";
inline constexpr const char* limit_style = "stroke='#cb181d' stroke-dasharray='5 3'";

/// The integral's posterior, the leave-one-out check and, with one or two inputs, the fitted
/// function.
std::vector<Panel> fit_panels(const Result& result, std::optional<double> true_value);

/// Those, in a row for each target; or the band of a long curve.
std::string svg_plot(const Findings& findings, std::optional<double> true_value);

}  // namespace programs
