#pragma once

// Numbers that are out by a power of ten, as from a wrong unit or a lost decimal point.

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// Names the rows whose inputs or values look like slips. `probes` follow the measure.
std::vector<Warning> slip_warnings(const Points& x, const Vector& y, const Matrix& probes,
                                   const std::vector<std::string>& input_names);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/slips.ipp>
#endif
