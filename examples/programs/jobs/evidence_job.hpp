#pragma once

// bquad-integrate --evidence.

#include "jobs/jobs.hpp"

namespace programs {

/// Throws if an option does not go with --evidence, or needs it.
void check_evidence_options(const IntegrateJob& job);

void report_evidence(const IntegrateJob& job, Table& table, const Inputs& inputs, Index target,
                     InputLaw& law);

}  // namespace programs
