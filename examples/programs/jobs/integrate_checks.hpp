#pragma once

// What bquad-integrate refuses before it reads a row.

#include "jobs/jobs.hpp"

namespace programs {

/// The part of `check` that needs no file.
void check_options(const IntegrateJob& job);

}  // namespace programs
