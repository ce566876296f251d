#pragma once

// Charts of the output's distribution, and of the inputs' parts in it.

#include "plot.hpp"

namespace programs {

Panel distribution_panel(const Result& result);

Panel indices_panel(const Result& result, const bquad::Sensitivity& sensitivity);

/// One for each important input, all on the same scale.
std::vector<Panel> main_effect_panels(const Result& result, const bquad::Sensitivity& sensitivity,
                                      const bquad::Independent& measure);

}  // namespace programs
