#pragma once

#include "jobs/planning.hpp"

namespace programs {

/// What chooses a campaign's points: one planner for the yield, or else one for each output, which
/// take turns.
class CampaignPlanners {
 public:
  CampaignPlanners(const InputLaw& law, const Goal& goal, Index outputs);

  /// As for a `GoalPlanner`.
  Matrix ask(Index count);
  void expect(const Matrix& x);
  void tell(const Matrix& x, const Matrix& y);

  [[nodiscard]] const std::vector<GoalPlanner>& each() const { return planners_; }

 private:
  std::vector<GoalPlanner> planners_;
  Index turn_ = 0;
};

}  // namespace programs
