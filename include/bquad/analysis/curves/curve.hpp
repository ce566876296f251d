#pragma once

// Outputs that move together. Through a link, each is a sum of principal components. The leading
// ones have fits of their own, and one kernel serves all the rest.

#include <bquad/analysis/curves/grouping.hpp>
#include <bquad/analysis/curves/point_memo.hpp>
#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/analysis/functions/shared_kernel.hpp>
#include <bquad/core/function_ref.hpp>
#include <memory>
#include <vector>

namespace bquad::detail {

/// All that was searched for. With the table, it gives the curve again.
struct CurveFit {
  CurveColumns outputs;
  /// Their values are the components' scores.
  std::vector<FittedModel> leading;
  KernelChoice kernel;
};

Index most_fitted_components(Index rows);

/// `fit` fits the scores of the component with that place, at the rows `x` that have values.
CurveFit fit_curve(CurveColumns outputs, const Matrix& x, const Matrix& values, std::uint64_t seed,
                   FunctionRef<FittedModel(const Vector&, Index)> fit);

/// The part that serves every scenario. Its columns are numbered from 0.
struct CurveModel {
  /// `components` are the fit's leading ones, in their own scenario.
  CurveModel(CurveFit searched, const std::vector<SharedFunction>& components, Matrix outputs,
             Settings own, double noise);

  CurveFit fit;
  Matrix values;
  /// They state no noise.
  Settings settings;
  /// The mean of its variance, or 0.
  double stated_noise;
  std::vector<Link> links;
  /// A column for each output, with a row for each leading component and then for each other.
  Matrix loadings;
  std::shared_ptr<const SharedKernel> kernel;
  /// Of every component at the rows; the sds of all but the leading ones share a column.
  Matrix held_out;
  Matrix held_out_sds;
  /// A column for each output: the size of each leading component's error in it, and then of each
  /// of some independent errors of the kernel. Together they are as large as its held-out errors.
  Matrix error_loadings;
};

/// A curve in one scenario. What it gives for one output at some points, it keeps for the others.
class Curve {
 public:
  Curve(std::shared_ptr<const CurveModel> model, std::vector<SharedFunction> components,
        SharedScenario scenario);

  [[nodiscard]] std::shared_ptr<const Curve> in(const SharedScenario& other) const;

  [[nodiscard]] const CurveModel& model() const { return *model_; }
  [[nodiscard]] const std::vector<SharedFunction>& components() const { return components_; }
  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }

  /// A column for each component.
  [[nodiscard]] std::shared_ptr<const Matrix> means_at(const Points& x) const;

  /// A column for each leading component, and one for the kernel.
  [[nodiscard]] std::shared_ptr<const Matrix> sds_at(const Points& x) const;

  /// For each draw in turn, a column for each leading component. Then a pool of the kernel's
  /// errors.
  [[nodiscard]] std::shared_ptr<const Matrix> errors_at(const Points& x,
                                                        const DrawRequest& request) const;

 private:
  std::shared_ptr<const CurveModel> model_;
  std::vector<SharedFunction> components_;
  SharedScenario scenario_;
  PointMemo<bool> moments_;
  PointMemo<DrawRequest> errors_;
};

/// The root of the sum of the squares of each row's sds, as they load on one output.
Vector combined_sds(const CurveModel& model, const Matrix& sds, Index output);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/curves/curve.ipp>
#endif
