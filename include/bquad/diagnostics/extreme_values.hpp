#pragma once

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <vector>

namespace bquad::detail {

/// Warns if a few of the values carry the integral, and the sd shows that they are not explained.
std::vector<Warning> extreme_value_warnings(const Vector& y, double sd);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/extreme_values.ipp>
#endif
