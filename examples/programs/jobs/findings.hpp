#pragma once

// From a fit to the answers that a job asks of it.

#include "jobs/table_fit.hpp"
#include "report/result.hpp"

namespace programs {

/// They refer to the subject's law. `warnings` hold for every target.
Findings findings_of(const IntegrateJob& job, const Subject& subject, const Scenario& scenario,
                     const TableFit& fit, const std::vector<bquad::Warning>& warnings);

}  // namespace programs
