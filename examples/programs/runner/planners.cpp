#include "runner/planners.hpp"

namespace programs {

CampaignPlanners::CampaignPlanners(const InputLaw& law, const Goal& goal, Index outputs) {
  for (Index i = 0; i < (goal.lower.empty() ? outputs : 1); ++i) {
    planners_.emplace_back(law, goal);
  }
}

Matrix CampaignPlanners::ask(Index count) {
  Matrix points;
  for (Index left = std::min<Index>(count, std::ssize(planners_)); left > 0; --left) {
    GoalPlanner& chooser = planners_[turn_++ % std::ssize(planners_)];
    const Matrix more = chooser.ask((count - points.rows()) / left);
    for (GoalPlanner& other : planners_) {
      if (&other != &chooser) {
        other.expect(more);
      }
    }
    points.conservativeResize(points.rows() + more.rows(), more.cols());
    points.bottomRows(more.rows()) = more;
  }
  return points;
}

void CampaignPlanners::expect(const Matrix& x) {
  for (GoalPlanner& planner : planners_) {
    planner.expect(x);
  }
}

void CampaignPlanners::tell(const Matrix& x, const Matrix& y) {
  for (Index output = 0; GoalPlanner & planner : planners_) {
    planner.tell(x, planners_.size() == 1 ? y : Matrix(y.col(output++)));
  }
}

}  // namespace programs
