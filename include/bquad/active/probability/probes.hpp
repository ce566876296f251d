#pragma once

// A way of failing can lie behind a kink, and leave no trace in the values nearer the centre. So
// some points are run whatever the model expects there. All are in the standard coordinates.

#include <bquad/active/standard_measure.hpp>
#include <cmath>
#include <cstdint>

namespace bquad::detail {

/// Each call gives those of its points for which no run stands yet.
class Probes {
 public:
  /// `usual` are the runs on the likelier side of the limits, and `all` includes them, and the
  /// points that have no values. It refers to the measure.
  Probes(const StandardMeasure& measure, double probability, Matrix usual, Matrix all,
         std::uint64_t seed);

  /// The likeliest point, which a design that is spread for a rare event may leave out.
  [[nodiscard]] Matrix of_centre() const;

  /// Corners of a cube, of which one is past any flat limit that would matter. Then so many
  /// `further` points on its faces.
  [[nodiscard]] Matrix of_cube(Index further) const;

  /// Where a flat limit that would matter could lie, given these runs on the rare side.
  [[nodiscard]] Matrix toward(const Matrix& surprises) const;

  /// All that lies beyond it is about as unlikely as a limit that would not matter.
  [[nodiscard]] double remote_radius() const {
    return radius_ + std::sqrt(static_cast<double>(measure_.dimension() - 1));
  }

 private:
  [[nodiscard]] Matrix needed(const Matrix& wanted) const;

  const StandardMeasure& measure_;
  double radius_;  // a flat limit that is farther adds too little to matter
  Matrix usual_;
  Matrix all_;
  std::uint64_t seed_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/probability/probes.ipp>
#endif
