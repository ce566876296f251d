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

void GoalPlanner::tell(const Matrix& x, const Matrix& y) {
  std::vector<Index> good;
  std::vector<Index> failed;
  for (Index row = 0; row < y.rows(); ++row) {
    (y.row(row).array().isFinite().any() ? good : failed).push_back(row);
  }
  Matrix values = y(good, Eigen::indexing::all);
  std::replace(values.data(), values.data() + values.size(), failed_value, empty_value);
  if (!good.empty()) {
    planner_->tell(Matrix(x(good, Eigen::indexing::all)), values);
  }
  planner_->tell_failed(Matrix(x(failed, Eigen::indexing::all)));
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
  tell(x(finished, Eigen::indexing::all), rows(finished, target));
  planner_->tell_failed(Matrix(x(failed, Eigen::indexing::all)));
  expect(x(running, Eigen::indexing::all));
}

std::optional<bquad::Quantity> GoalPlanner::probability() const {
  const auto* planner = dynamic_cast<const bquad::ProbabilityPlanner*>(planner_.get());
  return planner != nullptr && planner->can_estimate() ? std::optional(planner->estimate())
                                                       : std::nullopt;
}

std::vector<bquad::Quantity> GoalPlanner::limits() const {
  return dynamic_cast<const bquad::ProbabilityPlanner&>(*planner_).limits();
}

bool is_search_for(const InputLaw& law, const Goal& goal, const Matrix& x, const Matrix& y) {
  // With the search's own seed, its first points are in the table. With another, its values tell.
  const Matrix starts =
      GoalPlanner(law, {.above = {0}, .below = {}, .noise_variance = {}, .seed = goal.seed})
          .ask(x.cols() + 2);
  bool has_starts = true;
  for (Index start = 0; start < starts.rows() && has_starts; ++start) {
    has_starts = false;
    for (Index row = 0; row < x.rows(); ++row) {
      has_starts = has_starts || x.row(row) == starts.row(start);
    }
  }
  bool gather = false;
  for (Index output = 0; output < y.cols(); ++output) {
    const Vector values = y.col(output)(complete_rows(y.col(output)));
    for (const std::vector<double>* limits : {&goal.above, &goal.below, &goal.lower, &goal.upper}) {
      gather = gather || (!limits->empty() && std::isfinite((*limits)[output]) &&
                          values.size() > 0 && gather_at((*limits)[output], values, x.cols() + 9));
    }
  }
  return has_starts || gather;
}

}  // namespace programs
