#pragma once

#include "runner/run_job.hpp"
#include "runner/workers.hpp"

namespace programs {

/// Keeps the workers supplied with points until the budget or a tolerance is reached, and shows the
/// progress. The planner is told of every run, those already in the table too. Throws `Interrupted`
/// at Ctrl-C.
void run_campaign(const RunJob& job, const Goal& goal, const InputLaw& law,
                  const Simulator& simulator, RunsTable& table, GoalPlanner& planner);

}  // namespace programs
