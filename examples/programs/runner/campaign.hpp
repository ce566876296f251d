#pragma once

#include "runner/evaluator.hpp"
#include "runner/planners.hpp"

namespace programs {

/// What a campaign works with.
struct Setting {
  const RunJob& job;
  const Goal& goal;
  const InputLaw& law;
  Evaluator& evaluator;
  RunsTable& table;
  ModelRecord& record;
  CampaignPlanners& planners;
};

/// Keeps the workers supplied with points until the budget or a tolerance is reached, and shows the
/// progress. The planners are told of every run, those already in the table too. Throws
/// `Interrupted` at Ctrl-C.
void run_campaign(const Setting& setting);

}  // namespace programs
