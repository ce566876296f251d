#include "planning.hpp"

namespace programs {

GoalPlanner::GoalPlanner(const InputLaw& law, const Goal& goal)
    : planner_(std::visit(
          [&](const auto& measure) -> Planners {
            if (goal.evidence) {
              return bquad::EvidencePlanner(measure, {goal.seed, goal.planned_runs});
            }
            return bquad::Planner(measure, {goal.noise_variance, goal.seed});
          },
          law.measure)) {}

Matrix GoalPlanner::ask(Index count) {
  return std::visit([&](auto& planner) { return planner.ask(count); }, planner_);
}

void GoalPlanner::expect(const Matrix& x) {
  std::visit([&](auto& planner) { planner.expect(x); }, planner_);
}

void GoalPlanner::tell(const Matrix& x, const Vector& y) {
  if (x.rows() > 0) {
    std::visit([&](auto& planner) { planner.tell(x, y); }, planner_);
  }
}

void GoalPlanner::tell_failed(const Matrix& x) {
  std::visit([&](auto& planner) { planner.tell_failed(x); }, planner_);
}

}  // namespace programs
