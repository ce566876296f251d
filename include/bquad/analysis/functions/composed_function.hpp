#pragma once

// A function that is put together from fits, and has no integral but that of its values at points.

#include <bquad/analysis/functions/fitted_function.hpp>
#include <memory>
#include <string>

namespace bquad::detail {

/// What such a function makes of the rows. It serves every scenario.
struct ComposedRows {
  /// `predictions` are held out, and `fitted` is the mean at the rows. The settings state no noise.
  ComposedRows(const Matrix& points, const Vector& values, Prediction predictions,
               const Vector& fitted, const AnyMeasure& measure, const Settings& settings);

  Table table;
  /// For each row of the table's `data`.
  Prediction held_out;
  FitSummary fit;
};

class ComposedFunction : public FittedFunction {
 public:
  [[nodiscard]] const Table& table() const override { return rows().table; }
  [[nodiscard]] const FitSummary& fit() const override { return rows().fit; }
  [[nodiscard]] BQUAD_INLINE Prediction held_out(const std::vector<Index>& places) const override;
  [[nodiscard]] BQUAD_INLINE Estimate integral(bool with_scatter) const override;

 protected:
  ComposedFunction();

  /// A function like this one, whose mean under the measure is known better than points give it.
  struct Control {
    /// At the points that were asked for, or empty.
    Vector values{};
    double mean = 0;
    double sd = 0;
    double numerical_error = 0;
  };

  [[nodiscard]] virtual const ComposedRows& rows() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;

  /// `values` are this function's own there.
  [[nodiscard]] virtual Control control(const WeightedPoints& /*set*/,
                                        const Vector& /*values*/) const {
    return {};
  }

 private:
  /// Over the probability distribution, with no scatter.
  [[nodiscard]] Estimate find_mean() const;

  Lazy<Estimate> mean_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/composed_function.ipp>
#endif
