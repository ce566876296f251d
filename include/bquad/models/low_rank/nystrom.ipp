#pragma once

#include <algorithm>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/low_rank/inducing_points.hpp>
#include <bquad/models/low_rank/nystrom.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>

namespace bquad::detail {

/// The factor magnifies any error in the kernel means, so they are found to rounding.
inline constexpr double nystrom_aim = 1e-15;

class NystromBasis final : public Basis {
 public:
  NystromBasis(const AnyKernel& true_kernel, InducingSet inducing, const KernelMeans& kernel_means)
      : Basis(true_kernel, "nystrom"), inducing_(std::move(inducing)) {
    points = inducing_.points;
    warnings = kernel_means.warnings;
    Replicates each =
        kernel_means.sampled ? kernel_means.replicates(points) : kernel_means.single(points);
    solve_triangular(inducing_.factor, As::is, each.z);
    const Vector values = times(each.z, each.shares);
    Vector weights = values;
    solve_triangular(inducing_.factor, As::transposed, weights);
    const Matrix deviations = tabulate(each.z.rows(), each.z.cols(), [&](Index row, Index r) {
      return (each.z(row, r) - values[row]) * std::sqrt(each.spread_weight);
    });
    means = {{kernel_means.method, values, deviations},
             each.shares.dot(Vector(each.totals - column_products(each.z, each.z))),
             operator_variance(each.error, sum_of(weights.size(),
                                                  [&](Index i) { return std::abs(weights[i]); }))};
  }

  [[nodiscard]] Matrix features(const Points& x) const override {
    return inducing_.features(kernel, x);
  }

  [[nodiscard]] Vector unexplained_variances(const Points& x,
                                             const Matrix& features) const override {
    return variances(kernel, x) - row_products(features, features);
  }

  /// Solving once for the coefficients spares each point a triangular solve.
  [[nodiscard]] Evaluator evaluator(const Matrix& coefficients) const override {
    Matrix weights = coefficients;
    solve_triangular(inducing_.factor, As::transposed, weights);
    return [this, weights](const Points& x) { return kernel_times(kernel, x, points, weights); };
  }

  [[nodiscard]] Matrix factor() const override { return inducing_.factor; }

 private:
  InducingSet inducing_;
};

BQUAD_INLINE std::shared_ptr<const Basis> nystrom_basis(const NystromOptions& options,
                                                        const AnyMeasure& measure,
                                                        const MeansRule& rule,
                                                        const BasisRequest& request) {
  const bool given = options.inducing_points.size() > 0;
  if (given) {
    require_points("inducing_points", options.inducing_points, measure.dimension);
  }
  Index count = given ? options.inducing_points.rows() : require_at_least("rank", options.rank, 1);
  count = request.sample != nullptr && !given ? std::min(count, request.sample->size()) : count;
  require_basis_memory(count, request.memory_budget);
  const Matrix pool = given ? options.inducing_points
                            : (request.sample != nullptr
                                   ? request.sample->x
                                   : typical_points(measure, std::max(Index{4096}, 2 * count)));
  const KernelMeans means = rule(request.kernel, nystrom_aim);
  // Smaller pivots would magnify the error in z more than they add.
  const double resolution =
      means.sampled ? 1e-13 : std::clamp(20 * means.relative_error(), 1e-14, 1e-3);
  InducingSet inducing = choose_inducing_points(request.kernel, pool, count, resolution);
  if (options.train) {
    require(request.sample != nullptr,
            "train is set, but an accumulator has no data to train on; train with an Estimator and "
            "pass its basis() as inducing_points");
    require_memory("training so many inducing points",
                   2 * square(static_cast<double>(inducing.points.size())), request.memory_budget,
                   "use a lower rank");
    Observations data = request.sample->at_most(2048, 0);
    data.noise = Vector::Constant(data.size(), std::max(request.ridge, 1e-8 * means.scale));
    data.y /= std::sqrt(request.amplitude);
    inducing = choose_inducing_points(
        request.kernel,
        train_inducing_points(request.kernel, data, inducing.points, request.progress), count,
        resolution);
  }
  return shared_new<const NystromBasis>(request.kernel, std::move(inducing), means);
}

BQUAD_INLINE std::shared_ptr<const Basis> nystrom_basis(const AnyKernel& kernel, Matrix points,
                                                        Matrix factor, const MeansRule& rule) {
  return shared_new<const NystromBasis>(kernel, InducingSet{std::move(points), std::move(factor)},
                                        rule(kernel, nystrom_aim));
}

BQUAD_INLINE ExactFitRecipe nystrom_recipe(const NystromOptions& options, const AnyMeasure& measure,
                                           const MeansRule& rule) {
  return {
      [=](const BasisRequest& request) { return nystrom_basis(options, measure, rule, request); },
      rule};
}

}  // namespace bquad::detail
