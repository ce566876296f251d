#include "jobs/planning.hpp"

#include <algorithm>
#include <bquad/active/evidence.hpp>
#include <bquad/active/planner.hpp>
#include <variant>

#include "table/missing.hpp"

namespace programs {
namespace {

/// Whether far more of the values are close to the threshold than points spread over the measure
/// would give. It is judged against the first rows, which every search spreads out.
bool gather_at(double threshold, const Vector& values, Index first_rows) {
  constexpr double close_share = 0.05;
  constexpr Index one_in = 5;
  const Eigen::ArrayXd distances = (values.array() - threshold).abs();
  Eigen::ArrayXd first = distances.head(std::min(first_rows, values.size()));
  std::sort(first.begin(), first.end());
  return one_in * (distances > 0 && distances < close_share * first[first.size() / 2]).count() >=
         values.size();
}

}  // namespace

GoalPlanner::GoalPlanner(const InputLaw& law, const Goal& goal)
    : planner_(std::visit(
          [&](const auto& measure) -> std::unique_ptr<bquad::BasicPlanner> {
            if (goal.evidence) {
              return std::make_unique<bquad::EvidencePlanner>(
                  measure, bquad::EvidenceOptions{goal.seed, goal.planned_runs});
            }
            if (!goal.is_probability()) {
              return std::make_unique<bquad::Planner>(
                  measure, bquad::PlannerOptions{goal.noise_variance, goal.seed});
            }
            const bquad::ProbabilityOptions options{goal.seed};
            if (!goal.lower.empty()) {
              return std::make_unique<bquad::ProbabilityPlanner>(goal.lower, goal.upper, measure,
                                                                 options);
            }
            const bool is_below = goal.above.empty();
            return std::make_unique<bquad::ProbabilityPlanner>(
                is_below ? bquad::ThresholdSide::below : bquad::ThresholdSide::above,
                is_below ? goal.below[0] : goal.above[0], measure, options);
          },
          law.measure)) {}

Matrix GoalPlanner::ask(Index count) {
  try {
    return planner_->ask(count);
  } catch (const bquad::MeasureUsedUp&) {
    return Matrix::Zero(0, planner_->x().cols());
  }
}

void GoalPlanner::tell_table(const Matrix& rows, Index target) {
  const Matrix x = rows.leftCols(planner_->x().cols());
  std::vector<Index> finished;
  std::vector<Index> failed;
  std::vector<Index> running;
  for (const Index row : complete_rows(x)) {
    if ((rows.row(row).array() == failed_value).any()) {
      failed.push_back(row);
    } else {
      (std::isnan(rows(row, target)) ? running : finished).push_back(row);
    }
  }
  tell(x(finished, Eigen::all), rows(finished, target));
  tell_failed(x(failed, Eigen::all));
  expect(x(running, Eigen::all));
}

std::optional<bquad::Quantity> GoalPlanner::probability() const {
  const auto* planner = dynamic_cast<const bquad::ProbabilityPlanner*>(planner_.get());
  return planner != nullptr && planner->can_estimate() ? std::optional(planner->estimate())
                                                       : std::nullopt;
}

std::vector<bquad::Quantity> GoalPlanner::limits() const {
  return dynamic_cast<const bquad::ProbabilityPlanner&>(*planner_).limits();
}

std::optional<bquad::Quantity> searched_probability(const InputLaw& law, const Goal& goal,
                                                    const Matrix& rows) {
  const Index inputs = std::ssize(law.codings);
  const Matrix good = rows(complete_rows(rows), Eigen::all);
  if (!goal.is_probability() || rows.cols() != inputs + 1 || good.rows() == 0) {
    return std::nullopt;
  }
  // With the search's own seed, its first points are in the table. With another, its values tell.
  const Matrix starts = GoalPlanner(law, goal).ask(inputs + 2);
  bool has_starts = true;
  for (Index start = 0; start < starts.rows() && has_starts; ++start) {
    has_starts = false;
    for (Index row = 0; row < rows.rows(); ++row) {
      has_starts = has_starts || rows.row(row).head(inputs) == starts.row(start);
    }
  }
  if (!has_starts && !gather_at(goal.above.empty() ? goal.below[0] : goal.above[0],
                                good.col(inputs), inputs + 9)) {
    return std::nullopt;
  }
  GoalPlanner planner(law, goal);
  planner.tell_table(rows, inputs);
  return planner.probability();
}

}  // namespace programs
