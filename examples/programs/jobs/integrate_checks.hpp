#pragma once

// What bquad-integrate refuses before it reads a row.

#include "jobs/jobs.hpp"

namespace programs {

/// The part of `check` that needs no file.
void check_options(const IntegrateJob& job);

/// Throws if an option takes one target, and there are more.
void check_target_count(const IntegrateJob& job, std::size_t targets);

}  // namespace programs
