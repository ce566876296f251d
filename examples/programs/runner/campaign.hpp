#pragma once

#include "runner/evaluator.hpp"

namespace programs {

/// What a campaign works with.
struct Setting {
  const RunJob& job;
  const Goal& goal;
  const InputLaw& law;
  Evaluator& evaluator;
  RunsTable& table;
  ModelRecord& record;
  GoalPlanner& planner;
};

/// Keeps the workers supplied with points until the budget or a tolerance is reached, and shows the
/// progress. The planner is told of every run, those already in the table too. Throws `Interrupted`
/// at Ctrl-C.
void run_campaign(const Setting& setting);

}  // namespace programs
