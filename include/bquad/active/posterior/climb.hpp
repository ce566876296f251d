#pragma once

// The way up from one row to the top of its peak, by a trust region whose shape follows the
// curvature. It sees no row higher than its own, so that climbs from several rows stay apart.

#include <bquad/active/frame.hpp>
#include <bquad/active/local_process.hpp>
#include <bquad/active/posterior/survey.hpp>
#include <bquad/core/random.hpp>

namespace bquad::detail {

class Climb {
 public:
  /// Takes the size and shape of its first step from the rows nearby.
  Climb(const Survey& survey, Index row);

  /// The highest row that it has reached.
  [[nodiscard]] Index tip() const { return tip_; }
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
  /// Finds the next step from the process of these rows, and whether it is worth taking.
  void look_ahead(const Survey& survey, const std::vector<Index>& rows);
  [[nodiscard]] double noise() const;
  void reshape(double rate);

  /// The point of the unit ball that may be highest, and how high.
  [[nodiscard]] std::pair<Vector, double> most_promising(const LocalProcess& process,
                                                         const Survey& survey,
                                                         Random& random) const;

  Index tip_;
  Index centre_;  // where the region should be, unless a higher row comes
  Index seen_;
  Frame region_;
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
#include <bquad/active/posterior/climb.ipp>
#endif
