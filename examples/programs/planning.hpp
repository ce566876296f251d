#pragma once

// The library's planners behind one interface, for the programs that choose points.

#include <bquad/active/evidence.hpp>
#include <bquad/active/planner.hpp>
#include <variant>

#include "input_law.hpp"

namespace programs {

/// What the points are chosen for. By default, it is the integral.
struct Goal {
  bool evidence = false;
  /// The runs that there should be in the end, or 0 for the usual number.
  Index planned_runs = 0;
  std::optional<double> noise_variance;
  std::uint64_t seed = 0;
};

class GoalPlanner {
 public:
  GoalPlanner(const InputLaw& law, const Goal& goal);

  Matrix ask(Index count);
  void expect(const Matrix& x);
  void tell(const Matrix& x, const Vector& y);
  void tell_failed(const Matrix& x);

 private:
  using Planners = std::variant<bquad::Planner, bquad::EvidencePlanner>;

  Planners planner_;
};

}  // namespace programs
