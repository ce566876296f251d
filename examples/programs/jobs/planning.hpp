#pragma once

// The library's planners behind one interface, for the programs that choose points.

#include <bquad/active/evidence.hpp>
#include <bquad/active/planner.hpp>
#include <bquad/active/probability.hpp>
#include <variant>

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

  [[nodiscard]] bool is_probability() const { return above.size() + below.size() == 1; }
};

/// The answer so far to whatever the goal is.
struct Standing {
  double value = 0;
  bquad::Interval interval;
  /// Whether the interval could be a reason to stop.
  bool is_settled = false;
};

class GoalPlanner {
 public:
  GoalPlanner(const InputLaw& law, const Goal& goal);

  /// Fewer, or none, once a finite measure is used up.
  Matrix ask(Index count);
  void expect(const Matrix& x);
  void tell(const Matrix& x, const Vector& y);
  void tell_failed(const Matrix& x);

  /// Nothing while there are too few values.
  [[nodiscard]] std::optional<Standing> standing() const;

  /// If that is the goal, and there are enough values.
  [[nodiscard]] std::optional<bquad::Quantity> probability() const;

 private:
  using Planners = std::variant<bquad::Planner, bquad::EvidencePlanner, bquad::ProbabilityPlanner>;

  Planners planner_;
};

}  // namespace programs
