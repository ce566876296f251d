#pragma once

// Charts along a curve.

#include "report/plots/plot.hpp"

namespace programs {

/// Fills in the result's `band`, if the measure has quantiles.
void ask_band(Result& result);

/// Each output's answers, with those of its band.
std::vector<Answers> band_answers(const Findings& findings);

/// The 5% and 95% quantiles among those answers.
bquad::Interval band_of(const Answers& answers);

/// The mean and that band, with any limits. Without quantiles, the integral and its interval.
Panel band_panel(const Findings& findings, const std::vector<Answers>& answers);

/// The inputs' shares of the variance, stacked.
struct SharesChart {
  Panel panel;
  /// The name and the colour of each layer, from the bottom up.
  std::vector<std::pair<std::string, std::string>> key;
};

/// First-order indices or, for inputs that depend on each other, Shapley effects. Those that were
/// not asked for are found at a few dozen positions.
SharesChart shares_chart(const Findings& findings);

}  // namespace programs
