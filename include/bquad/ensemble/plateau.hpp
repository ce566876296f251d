#pragma once

// A function that rests at its lowest or highest value over a whole region, as a loss that is often
// zero does. A stationary kernel blurs that region's edge, so the default model also tries a tree
// for the region and a process for the other values.

#include <array>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/observations.hpp>
#include <bquad/numerics/decision_tree.hpp>
#include <cstdint>
#include <functional>
#include <vector>

namespace bquad::detail {

class Plateau {
 public:
  explicit Plateau(const Observations& data);

  /// Both parts need enough rows to be learned, and a box needs fewer.
  [[nodiscard]] bool applies() const;

  struct Result {
    double mean = 0;
    double sd = 0;
    /// The function's root mean square height over the data's; 1 if less, or if not in a box.
    double unseen = 1;
  };

  [[nodiscard]] Result estimate(const AnyMeasure& measure, const Vector& spreads,
                                const FitOptions& options) const;

 private:
  /// The values less the plateau's, as they would be anywhere off it.
  struct Heights {
    std::function<Vector(const Points&)> at;
    double squared_errors = 0;
  };

  [[nodiscard]] DecisionTree whole_tree(std::uint64_t seed) const;

  /// A process for the heights or, if that predicts them far better, for their logarithms.
  [[nodiscard]] Heights fit_heights(const AnyMeasure& measure, const Vector& spreads,
                                    const FitOptions& options, bool try_logarithms) const;

  /// The integral's mean and variance, over the thresholds that fit the data and over sets of Sobol
  /// points, and the integral of the squared height.
  [[nodiscard]] std::array<double, 3> integrate(DecisionTree tree, const AnyMeasure& measure,
                                                const Heights& heights, std::uint64_t seed) const;

  /// The residual rule's sum, over the rows that a tree grown without them puts on the wrong side.
  [[nodiscard]] double misplaced_squares(const Heights& heights, std::uint64_t seed) const;

  const Observations& data_;
  double level_;
  std::vector<bool> off_;
  std::vector<Index> off_rows_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/plateau.ipp>
#endif
