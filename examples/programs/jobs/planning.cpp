#include "jobs/planning.hpp"

#include <algorithm>
#include <array>

namespace programs {

GoalPlanner::GoalPlanner(const InputLaw& law, const Goal& goal)
    : planner_(std::visit(
          [&](const auto& measure) -> Planners {
            if (goal.evidence) {
              return bquad::EvidencePlanner(measure, {goal.seed, goal.planned_runs});
            }
            if (goal.is_probability()) {
              return goal.above.empty()
                         ? bquad::ProbabilityPlanner(bquad::ThresholdSide::below, goal.below[0],
                                                     measure, {goal.seed})
                         : bquad::ProbabilityPlanner(bquad::ThresholdSide::above, goal.above[0],
                                                     measure, {goal.seed});
            }
            return bquad::Planner(measure, {goal.noise_variance, goal.seed});
          },
          law.measure)) {}

Matrix GoalPlanner::ask(Index count) {
  return std::visit(
      [&](auto& planner) {
        try {
          return planner.ask(count);
        } catch (const bquad::MeasureUsedUp&) {
          return Matrix(0, planner.x().cols());
        }
      },
      planner_);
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

std::optional<bquad::Quantity> GoalPlanner::probability() const {
  const auto* planner = std::get_if<bquad::ProbabilityPlanner>(&planner_);
  return planner != nullptr && planner->y().size() >= planner->x().cols() + 2
             ? std::optional(planner->estimate())
             : std::nullopt;
}

std::optional<Standing> GoalPlanner::standing() const {
  const auto standing_of = [](double value, const auto& answer) {
    const auto unsettles = [](const bquad::Warning& warning) {
      constexpr std::array codes{"constant_values", "few_points", "not_settled", "one_slope",
                                 "beyond_rows"};
      return std::count(codes.begin(), codes.end(), warning.code) > 0;
    };
    return Standing{value, answer.interval(0.95), std::ranges::none_of(answer.warnings, unsettles)};
  };
  if (const auto* planner = std::get_if<bquad::Planner>(&planner_);
      planner != nullptr && planner->y().size() > planner->x().cols() + 2) {
    const bquad::Estimate integral = planner->estimate();
    return standing_of(integral.mean, integral);
  }
  if (const auto* planner = std::get_if<bquad::EvidencePlanner>(&planner_);
      planner != nullptr && planner->is_refining() &&
      (planner->y().array() > zero_likelihood).count() > planner->x().cols() + 2) {
    const bquad::Estimate evidence = planner->estimate();
    return standing_of(evidence.mean, evidence);
  }
  const std::optional<bquad::Quantity> chance = probability();
  if (!chance) {
    return std::nullopt;
  }
  Standing standing = standing_of(chance->value, *chance);
  standing.is_settled =
      standing.is_settled && std::get<bquad::ProbabilityPlanner>(planner_).has_probed();
  return standing;
}

}  // namespace programs
