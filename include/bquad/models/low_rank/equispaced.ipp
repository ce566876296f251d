#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/measures/samples.hpp>
#include <bquad/models/exact_gp.hpp>
#include <bquad/models/low_rank/equispaced.hpp>
#include <bquad/models/low_rank/toeplitz.hpp>
#include <bquad/operators/grid/fft_plan.hpp>
#include <bquad/spectra/features.hpp>
#include <cmath>
#include <numeric>
#include <vector>

namespace bquad::detail {

/// phi of the part of a marginal within [lower, upper], at the harmonics 0 ... reach of a period.
inline Eigen::VectorXcd windowed_harmonics(const LocalLaw& law, double origin, double lower,
                                           double upper, double period, Index reach) {
  std::vector<double> cuts;
  const Index pieces = 2 * reach + 2;
  for (Index piece = 0; piece <= pieces; ++piece) {
    cuts.push_back(
        std::lerp(lower, upper, static_cast<double>(piece) / static_cast<double>(pieces)) -
        law.location);
  }
  const LineRule rule = law.panels().cut_at(cuts);
  const Index first =
      std::lower_bound(rule.nodes.begin(), rule.nodes.end(), cuts.front()) - rule.nodes.begin();
  const Index count = std::upper_bound(rule.nodes.begin(), rule.nodes.end(), cuts.back()) -
                      rule.nodes.begin() - first;
  const Vector turns = tabulate(
      count, [&](Index i) { return (rule.nodes[first + i] + (law.location - origin)) / period; });
  Modes harmonics(1, reach + 1);
  std::iota(harmonics.data(), harmonics.data() + reach + 1, 0);
  const NufftPlan plan({reach}, 1e-15);
  return plan.sums(plan.spread(turns, matrix_from(rule.weights.data() + first, count, 1)),
                   harmonics);
}

/// Where the series must hold. The period passes the widest lag between the data and the data or
/// the measure; but of a product measure, only the part within the kernel's reach of the data
/// counts.
struct SeriesLayout {
  SeriesLayout(const SeriesPlanner& planner, const AnyMeasure& measure, Box data, double aliasing)
      : bounds(std::move(data)) {
    const Vector margins = planner.margins(aliasing);
    window = measure.samples
                 ? bounding_box(measure.samples->points())
                 : (measure.support ? measure.support(aliasing)
                                    : bounding_box(typical_points(measure, Index{1} << 16U)));
    widths = margins;
    for (Index axis = 0; axis < widths.size(); ++axis) {
      const double lower = bounds.lower[axis];
      const double upper = bounds.upper[axis];
      if (measure.factors()) {
        window.lower[axis] = std::min(std::max(window.lower[axis], lower - margins[axis]), lower);
        window.upper[axis] = std::max(std::min(window.upper[axis], upper + margins[axis]), upper);
      }
      widths[axis] =
          std::max({window.upper[axis] - lower, upper - window.lower[axis], upper - lower});
    }
    periods = widths + margins;
  }

  Box bounds;
  Box window;
  Vector widths;
  Vector periods;
};

class EquispacedBasis final : public Basis {
 public:
  EquispacedBasis(const AnyKernel& true_kernel, const SeriesLayout& layout, FourierSeries series,
                  const AnyMeasure& measure, const KernelMeans& kernel_means)
      : Basis(true_kernel, "equispaced"),
        origin_(layout.bounds.lower),
        valid_{layout.bounds.upper - layout.widths, layout.bounds.lower + layout.widths},
        bounds_(layout.bounds),
        series_(shared_new<const FourierSeries>(std::move(series))),
        plan_(series_->reach(2), std::clamp(series_->tail, 1e-13, 1e-11)) {
    points = series_->frequencies();
    faithful = true;
    rounding = plan_.error() / 10;  // the errors of many points mostly cancel
    tail = series_->tail * kernel.variance();
    warnings = kernel_means.warnings;
    const Vector scales = join(series_->amplitudes, series_->amplitudes);
    means = {measure.factors() ? windowed_means(measure, layout.window)
                               : feature_means(Automatic(), measure, points, origin_)};
    multiply_entries(means.values.data(), scales.data(), scales.size());
    means.deviations = scaled_rows(std::move(means.deviations), scales);
    // Z - z'C^-1 z holds for any feature means that give the true z at the data.
    means.unexplained = kernel_means.total() - means.values.squaredNorm();
    means.error =
        kernel_means.error() + operator_variance(2 * series_->aliasing * kernel.variance(), 1);
  }

  [[nodiscard]] Matrix features(const Points& x) const override {
    return scaled_columns(fourier_features(centred(x, origin_), points),
                          join(series_->amplitudes, series_->amplitudes));
  }

  void require_within_reach(const Points& x) const override { require_inside(x, valid_); }

  [[nodiscard]] Matrix within_reach(const Points& x) const override {
    return tabulate(x.rows(), x.cols(), [&](Index row, Index axis) {
      return std::clamp(x(row, axis), valid_.lower[axis], valid_.upper[axis]);
    });
  }

  void summarise(const Points& x, const Matrix& strengths, Sums& sums) const override {
    require_inside(x, bounds_);
    const Matrix grids = plan_.spread(series_->turns(x, origin_), strengths);
    sums.values = copy_of_column(grids, 0);
    sums.ones = copy_of_column(grids, 1);
  }

  [[nodiscard]] NormalEquations equations(const Sums& sums) const override {
    const auto projected = [&](const Vector& grid) -> Vector {
      return scaled_rows(split_parts(plan_.sums(grid, series_->modes)),
                         join(series_->amplitudes, series_->amplitudes));
    };
    return {projected(sums.values), projected(sums.ones),
            [gram = shared_new<const ToeplitzGram>(series_, plan_, sums.ones)](double ridge) {
              return toeplitz_solver(gram, ridge);
            }};
  }

  [[nodiscard]] Evaluator evaluator(const Matrix& coefficients) const override {
    Matrix grids(plan_.grid_size(), coefficients.cols());
    for (Index column = 0; column < grids.cols(); ++column) {
      set_column(
          grids, column,
          plan_.series_grid(series_->modes,
                            wave_coefficients(*series_, copy_of_column(coefficients, column))));
    }
    return [this, grids](const Points& x) {
      return plan_.interpolate(grids, series_->turns(x, origin_));
    };
  }

 private:
  static void require_inside(const Points& x, const Box& box) {
    const Box held = x.rows() > 0 ? bounding_box(x) : box;
    for (Index axis = 0; axis < x.cols(); ++axis) {
      const double slack = 1e-9 * (box.upper[axis] - box.lower[axis]);
      for (const double value : {held.lower[axis], held.upper[axis]}) {
        require(value >= box.lower[axis] - slack && value <= box.upper[axis] + slack, "x is ",
                value, " on axis ", axis, ", outside [", box.lower[axis], ", ", box.upper[axis],
                "], for which Equispaced planned its frequencies; give it wider bounds");
      }
    }
  }

  [[nodiscard]] FeatureMeans windowed_means(const AnyMeasure& measure, const Box& window) const {
    Eigen::VectorXcd phi(points.rows());
    std::fill_n(phi.data(), phi.size(), 1.0);
    const Shape reach = series_->reach();
    for (Index axis = 0; axis < measure.dimension; ++axis) {
      const Eigen::VectorXcd harmonics =
          windowed_harmonics(local_law(measure.marginals[axis]), origin_[axis], window.lower[axis],
                             window.upper[axis], series_->periods[axis], reach[axis]);
      for (Index k = 0; k < phi.size(); ++k) {
        const Index mode = series_->modes(axis, k);
        phi[k] *= mode >= 0 ? harmonics[mode] : std::conj(harmonics[-mode]);
      }
    }
    return {"equispaced", split_parts(phi), Matrix(2 * phi.size(), 0)};
  }

  Vector origin_;
  Box valid_;  // where lags to the data do not wrap around
  Box bounds_;
  std::shared_ptr<const FourierSeries> series_;
  NufftPlan plan_;
};

/// Past this share of the variance left out, the series is no longer the kernel.
inline constexpr double greatest_tail = 0.02;

BQUAD_INLINE std::shared_ptr<const Basis> equispaced_basis(const EquispacedOptions& options,
                                                           const AnyMeasure& measure,
                                                           const MeansRule& rule,
                                                           const BasisRequest& request,
                                                           double most_modes) {
  const SeriesPlanner planner(request.kernel);
  require<Unsupported>(options.bounds || request.bounds || measure.support,
                       "Equispaced needs bounds for the data, since this measure has no support()");
  const Box bounds = options.bounds ? checked_box(options.bounds->lower, options.bounds->upper)
                                    : (request.bounds ? *request.bounds : measure.support(1e-12));
  require_size("bounds", bounds.lower, measure.dimension);
  const double tolerance = accuracy_for(options.tolerance, 1e-13).tolerance;
  const SeriesLayout layout(planner, measure, bounds,
                            options.tolerance || request.kernel.as<Rbf>() != nullptr
                                ? std::min(tolerance / 8, 1e-11)
                                : 1e-11);
  const auto doubles = [&](double radius) {
    return 12 * NufftPlan::grid_doubles(2 * planner.extents(layout.periods, radius)) +
           2 * square(2.0 * most_direct_modes);
  };
  const auto within = [&](double radius, double modes) {
    return planner.mode_count(layout.periods, radius) <= modes &&
           fits_budget(doubles(radius), request.memory_budget);
  };
  double radius = planner.radius_for(tolerance / 2);
  if (options.tolerance) {
    require_memory(text("Equispaced at tolerance ", tolerance), doubles(radius),
                   request.memory_budget, "loosen it", {Remedy::nystrom, Remedy::sparse_spectrum});
  } else {
    // What is left out acts as noise, so it should be well below the true noise.
    const double unfelt =
        request.ridge > 0 ? std::min(1e-5, 0.02 * request.ridge / request.kernel.variance()) : 1e-5;
    const double enough =
        std::min(planner.radius_for(request.kernel.as<Rbf>() != nullptr ? 1e-11 : unfelt), radius);
    while (!within(radius, radius > enough ? 0.97 * most_direct_modes : most_modes) &&
           radius > 0.1) {
      radius *= 0.98;
    }
    if (radius < planner.radius_for(greatest_tail)) {
      refuse<OverBudget>({text("the lengthscales are so short beside the data and the measure that "
                               "Equispaced needs more than ",
                               most_modes, " frequencies"),
                          {Remedy::nystrom, Remedy::sparse_spectrum},
                          "set a tolerance to allow more"});
    }
  }
  FourierSeries series = planner.series(layout.widths, layout.periods, radius);
  const double error = series.tail + series.aliasing;
  require<OverBudget>(error <= options.tolerance.value_or(1), "tolerance is ", tolerance,
                      ", but Equispaced delivers ", roughly(2 * error), "; ask for that");
  return shared_new<const EquispacedBasis>(request.kernel, layout, std::move(series), measure,
                                           rule(request.kernel, 1e-14));
}

BQUAD_INLINE ExactFitRecipe equispaced_recipe(const EquispacedOptions& options,
                                              const AnyMeasure& measure, const MeansRule& rule) {
  require<Unsupported>(measure.dimension <= NufftPlan::max_dimension,
                       {Remedy::nystrom, Remedy::sparse_spectrum}, "the dimension is ",
                       measure.dimension, ", but Equispaced serves at most 3");
  return {[=](const BasisRequest& request) {
            return equispaced_basis(options, measure, rule, request);
          },
          rule};
}

}  // namespace bquad::detail
