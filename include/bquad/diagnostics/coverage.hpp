#pragma once

// Whether the data visit the measure.

#include <bquad/core/types.hpp>
#include <bquad/core/warning.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

std::vector<Warning> coverage_warnings(const Points& x, const Matrix& probes,
                                       const std::vector<std::string>& input_names = {});

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/diagnostics/coverage.ipp>
#endif
