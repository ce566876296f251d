#pragma once

#include <bquad/analysis/functions/composed_function.hpp>
#include <bquad/core/shared.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// A number for each run, from a matrix with a row for each run and a column for each output.
using RunSummary = Closure<Vector(const Matrix&)>;

/// The same outputs in any scenario.
using OutputsIn = Closure<std::vector<SharedFunction>(const SharedScenario&)>;

/// A function of several outputs, such as a curve's peak.
class DerivedFunction final : public ComposedFunction {
 public:
  /// `ys` has a column for each of the outputs, with NaN where that was not fitted to the row.
  DerivedFunction(RunSummary summary, OutputsIn outputs_in, const Matrix& x, const Matrix& ys,
                  SharedScenario scenario);

  /// The same in another scenario.
  DerivedFunction(const DerivedFunction& base, SharedScenario scenario);

  [[nodiscard]] const Matrix& x() const override { return definition_->x; }
  [[nodiscard]] const Vector& y() const override { return table().y; }
  [[nodiscard]] const Settings& settings() const override { return definition_->settings; }
  [[nodiscard]] BQUAD_INLINE bool has_stated_noise() const override;
  [[nodiscard]] BQUAD_INLINE bool is_fair_sample() const override;

  [[nodiscard]] const Scenario& scenario() const override { return *scenario_; }
  [[nodiscard]] BQUAD_INLINE SharedFunction in(SharedScenario other) const override;
  [[nodiscard]] BQUAD_INLINE std::vector<Warning> warnings() const override;

  [[nodiscard]] BQUAD_INLINE Vector predicted_mean(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Draws sample(const Points& points,
                                          const DrawRequest& request) const override;

  [[nodiscard]] const Vector& weights() const override { return definition_->weights; }
  [[nodiscard]] BQUAD_INLINE Index affordable_points(Index evaluations) const override;

 private:
  struct Definition {
    RunSummary summary;
    OutputsIn outputs_in;
    Matrix x;
    Settings settings;
    Vector weights;
  };

  [[nodiscard]] const ComposedRows& rows() const override { return *rows_; }
  [[nodiscard]] BQUAD_INLINE std::string name() const override;

  /// `ys` are the outputs at the rows of `x()`.
  [[nodiscard]] std::shared_ptr<const ComposedRows> derived_rows(Matrix ys) const;

  SharedScenario scenario_;
  std::vector<SharedFunction> outputs_;
  std::shared_ptr<const Definition> definition_;
  std::shared_ptr<const ComposedRows> rows_;
};

/// The rows in which some column is finite.
std::vector<Index> rows_with_values(const ConstBlock& ys);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/functions/derived_function.ipp>
#endif
