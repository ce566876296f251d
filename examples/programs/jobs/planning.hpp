#pragma once

// The library's planner for whatever a program's points are chosen for.

#include <bquad/active/probability.hpp>
#include <memory>

#include "inputs/input_law.hpp"

namespace programs {

/// What the points are chosen for. By default, it is the integral.
struct Goal {
  bool evidence = false;
  /// At most one between them.
  std::vector<double> above;
  std::vector<double> below;
  /// The runs that there should be in the end, or 0 for the usual number.
  Index planned_runs = 0;
  std::optional<double> noise_variance;
  std::uint64_t seed = 0;
  /// The limits of each output, for the probability that any is outside its own.
  std::vector<double> lower{};
  std::vector<double> upper{};

  [[nodiscard]] bool is_probability() const {
    return above.size() + below.size() == 1 || !lower.empty();
  }
};

class GoalPlanner {
 public:
  GoalPlanner(const InputLaw& law, const Goal& goal);

  /// Fewer, or none, once a finite measure is used up.
  Matrix ask(Index count);
  void expect(const Matrix& x) { planner_->expect(x); }
  /// With a column of y for each output. A run that has no finite value has failed.
  void tell(const Matrix& x, const Matrix& y);

  /// Tells it of a table's rows, which start with the inputs. One whose `target` is empty is still
  /// running, and one that failed in any column is kept away from.
  void tell_table(const Matrix& rows, Index target);

  /// Nothing while there are too few values.
  [[nodiscard]] std::optional<bquad::Standing> standing() const { return planner_->standing(); }

  /// If that is the goal, and there are enough values.
  [[nodiscard]] std::optional<bquad::Quantity> probability() const;

  /// Each output's own probability of being outside its limits, once there is a `probability`.
  [[nodiscard]] std::vector<bquad::Quantity> limits() const;

 private:
  std::unique_ptr<bquad::BasicPlanner> planner_;
};

/// Whether these runs, in their table's order, are those of a search for the goal's probability.
bool is_search_for(const InputLaw& law, const Goal& goal, const Matrix& x, const Matrix& y);

}  // namespace programs
