#pragma once

// A kernel's solvers. The number of rows changes the solver, and never the hypothesis.

#include <bquad/ensemble/members/hypothesis.hpp>
#include <memory>
#include <optional>

namespace bquad::detail {

std::shared_ptr<const Process> kernel_process(const Hyperparameters& found, Observations data,
                                              const AnyMeasure& measure, Solver solver,
                                              const Settings& settings);

/// More rows may show finer detail, or misfit, that the searched ones did not. Nothing if they
/// do not.
std::optional<Hyperparameters> refined_kernel(const Hyperparameters& found,
                                              const Observations& data, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/scale/solvers.ipp>
#endif
