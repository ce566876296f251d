#pragma once

// The default model's own warnings. Each names the input that more rows should vary.

#include <bquad/ensemble/average.hpp>
#include <string>
#include <vector>

namespace bquad::detail {

/// For levels that are too few to show what lies between them, and for gaps.
std::vector<Warning> design_warnings(const Average& average, const Design& design,
                                     const std::vector<std::string>& input_names);

/// For members whose integrals differ by far more than their sds. `probes` follow the measure.
std::vector<Warning> disagreement_warnings(const Average& average, const Matrix& probes,
                                           const std::vector<std::string>& input_names);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/guards/warnings.ipp>
#endif
