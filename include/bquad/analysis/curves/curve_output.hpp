#pragma once

#include <bquad/analysis/curves/curve.hpp>
#include <bquad/analysis/functions/composed_function.hpp>
#include <memory>

namespace bquad::detail {

/// One output of a curve. It costs little to make.
class CurveOutput final : public ComposedFunction {
 public:
  CurveOutput(std::shared_ptr<const Curve> curve, Index place);

  [[nodiscard]] const Matrix& x() const override { return leader().x(); }
  [[nodiscard]] const Vector& y() const override { return y_; }
  [[nodiscard]] const Settings& settings() const override { return curve_->model().settings; }
  [[nodiscard]] BQUAD_INLINE bool has_stated_noise() const override;
  [[nodiscard]] bool is_fair_sample() const override { return leader().is_fair_sample(); }

  [[nodiscard]] const Scenario& scenario() const override { return curve_->scenario(); }
  [[nodiscard]] BQUAD_INLINE SharedFunction in(SharedScenario other) const override;
  [[nodiscard]] std::vector<Warning> warnings() const override {
    return leader().integral(false).warnings;
  }

  [[nodiscard]] BQUAD_INLINE Vector predicted_mean(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Prediction predict(const Points& points) const override;
  [[nodiscard]] BQUAD_INLINE Draws sample(const Points& points,
                                          const DrawRequest& request) const override;
  [[nodiscard]] BQUAD_INLINE Interval bounds() const override;

  [[nodiscard]] const Vector& weights() const override { return weights_; }
  [[nodiscard]] BQUAD_INLINE Index affordable_points(Index evaluations) const override;
  [[nodiscard]] BQUAD_INLINE Index shared_points() const override;

 private:
  [[nodiscard]] const ComposedRows& rows() const override { return *rows_(); }
  [[nodiscard]] BQUAD_INLINE std::string name() const override;
  [[nodiscard]] BQUAD_INLINE Control control(const WeightedPoints& set,
                                             const Vector& values) const override;

  [[nodiscard]] const FittedFunction& leader() const { return *curve_->components().front(); }
  [[nodiscard]] const Link& link() const { return curve_->model().links[place_]; }

  /// The sum of the first so many components, as they load on this output.
  [[nodiscard]] Vector linked(const Matrix& components, Index count) const;

  /// From the mean of each component, and their sds as `Curve::sds_at` gives them.
  [[nodiscard]] Prediction unlinked(const Matrix& means, const Matrix& sds) const;

  std::shared_ptr<const Curve> curve_;
  Index place_;
  Vector y_;
  Vector weights_;
  Lazy<std::shared_ptr<const ComposedRows>> rows_;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/curves/curve_output.ipp>
#endif
