#pragma once

// How a new run scatters about its prediction. The held-out errors of rows with like predictions
// give the size and the shape, so both vary over the inputs.

#include <bquad/analysis/output/predictor.hpp>
#include <bquad/core/types.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/numerics/empirical.hpp>
#include <vector>

namespace bquad::detail {

class Scatter {
 public:
  /// It refers to the predictor. `noise_share` is the part of the held-out variance that the
  /// function's own sd leaves out.
  Scatter(const Predictor& predictor, double noise_share);

  /// Widens a prediction of the function at `x`, which has an interval, to one of a new run.
  void add_to(Prediction& prediction, const Points& x) const;

 private:
  /// The errors of some neighbouring rows, each over its own sd.
  struct Shape {
    Interval central;
    double root_mean_square;
    /// Of those sds, in the units of the table's `data`.
    double mean_variance;
  };

  [[nodiscard]] std::vector<Shape> shapes_of(const Vector& scores) const;
  [[nodiscard]] const Shape& shape_at(double prediction) const;

  /// Finds the input, if any, along which the scores' size changes most clearly.
  void fit_size(const Vector& scores);

  /// Relative to the typical size, at this value of that input.
  [[nodiscard]] double size_at(double input) const;

  const Predictor& predictor_;
  double noise_share_;
  Index window_rows_;
  Index stride_;
  std::vector<Shape> shapes_;
  Index size_axis_ = 0;
  double size_slope_ = 0;
  EmpiricalLaw size_inputs_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/output/scatter.ipp>
#endif
