#pragma once

#include "inputs/input_law.hpp"

namespace programs {

/// A corner plot shows at most so many inputs.
inline constexpr Index most_corner_inputs = 10;

/// An SVG element with a histogram of each column of the draws, and one of each pair.
std::string corner_plot(const Matrix& draws, const std::vector<std::string>& names,
                        const std::vector<Coding>& codings);

}  // namespace programs
