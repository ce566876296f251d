#pragma once

// A function that rests at its lowest or highest value over a whole region, as a loss that is often
// zero does. A kernel blurs that region's edge, so a member may mask its process with a tree.

#include <bquad/models/observations.hpp>
#include <bquad/numerics/decision_tree.hpp>
#include <cstdint>
#include <optional>
#include <vector>

namespace bquad::detail {

/// The value that fills a plateau, if enough rows are on it and off it for both to be learned.
std::optional<double> plateau_level(const Observations& data);

std::vector<Index> rows_off(double level, const Observations& data);

class Plateau {
 public:
  Plateau(double level, const Observations& data, std::uint64_t seed);
  Plateau(const Plateau&) = delete;
  Plateau& operator=(const Plateau&) = delete;
  ~Plateau() = default;

  [[nodiscard]] double level() const { return level_; }

  /// A column for each of several trees that fit every row: 1 where it puts the point off the
  /// plateau, and 0 where on it.
  [[nodiscard]] Matrix masks(const Matrix& x) const;

  /// The same for each row, by a tree that was grown without it.
  [[nodiscard]] const Vector& held_out_mask() const { return held_out_mask_; }

  /// The sd of the share of the measure that is off the plateau, by the residual rule.
  [[nodiscard]] double share_sd() const;

  /// The points of the rows that it puts on the wrong side.
  [[nodiscard]] Matrix misplaced_points() const;

 private:
  double level_;
  Matrix x_;
  std::vector<bool> off_;
  std::vector<DecisionTree> trees_;
  Vector held_out_mask_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/plateau.ipp>
#endif
