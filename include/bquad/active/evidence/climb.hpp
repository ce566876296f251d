#pragma once

// The way up from one row to the top of its peak, by a trust region whose shape follows the
// curvature. It sees no row higher than its own, so that climbs from several rows stay apart.

#include <bquad/active/evidence/surface.hpp>
#include <bquad/core/random.hpp>

namespace bquad::detail {

class Climb {
 public:
  /// Adapts the size and shape of its first step, which is within `region`, to the rows nearby. An
  /// independent climb ignores the earlier rows above its start, which lead to the known peaks.
  Climb(const Survey& survey, Index row, Frame region, bool is_independent);

  [[nodiscard]] bool is_independent() const { return ignored_ > 0; }

  /// The highest row that it has reached.
  [[nodiscard]] Index tip() const { return tip_; }
  /// The rows that it took in when it last advanced.
  [[nodiscard]] const std::vector<Index>& steps() const { return steps_; }
  /// Whether there is nothing left to gain nearby.
  [[nodiscard]] bool at_top() const { return at_top_; }
  /// Whether a higher row lies within a step, so that this way has been gone before.
  [[nodiscard]] bool has_joined() const { return has_joined_; }
  /// Whether it has asked for any point.
  [[nodiscard]] bool has_moved() const { return has_moved_; }

  /// Takes in the rows that are new since it last looked.
  void advance(const Survey& survey);

  [[nodiscard]] Matrix next_points(const Survey& survey, const Matrix& pending, Index count,
                                   Random& random);

 private:
  void fit(const Survey& survey, Index steps);
  /// Returns the loss, which compares between charts.
  double fit_process(const Survey& survey, const std::vector<Index>& rows, Index steps);
  /// The warped heights, at points of the region as it was fitted, with so many sds added.
  [[nodiscard]] Vector heights(const LocalProcess& process, const Matrix& local, double sds) const;
  /// The process leaves out the prior's fall on flat axes, which is known.
  [[nodiscard]] Vector prior_falls(const Matrix& points) const;
  [[nodiscard]] Matrix curvature() const;
  /// Finds the next step from the process of these rows, and whether it is worth taking.
  void look_ahead(const Survey& survey, const std::vector<Index>& rows);
  [[nodiscard]] double noise() const;
  void reshape(double rate);

  /// The point of the unit ball that may be highest, and how high.
  [[nodiscard]] std::pair<Vector, double> most_promising(const LocalProcess& process,
                                                         const Survey& survey,
                                                         Random& random) const;

  Index start_;
  Index ignored_;  // the rows before this count only if they are no higher than its start
  Index tip_;
  Index centre_;  // where the region should be, unless a higher row comes
  Index seen_;
  std::vector<Index> steps_;
  Frame region_;
  Chart chart_;  // of the process
  LocalProcess process_;
  double knee_ = 1;  // the depth beyond which the process sees logarithms
  Index fits_ = 0;
  Index failures_ = 0;
  Vector hope_;
  bool has_moved_ = false;
  bool at_top_ = false;
  bool has_joined_ = false;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/climb.ipp>
#endif
