#pragma once

// A kernel's solvers. The number of rows changes the solver, and never the hypothesis.

#include <bquad/ensemble/members/hypothesis.hpp>
#include <memory>

namespace bquad::detail {

std::shared_ptr<const Process> kernel_process(const Hyperparameters& found, Observations data,
                                              const AnyMeasure& measure, Solver solver,
                                              const Settings& settings);

/// More rows may show misfit that the searched ones did not.
Hyperparameters with_nugget_for(const Observations& data, Hyperparameters found);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/scale/solvers.ipp>
#endif
