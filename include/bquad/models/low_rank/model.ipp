#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/models/low_rank/model.hpp>
#include <bquad/models/low_rank/scoring.hpp>
#include <bquad/models/training/fitting.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE LearnedBasis basis_for(const Hyperparameters& found, BasisRequest request,
                                    std::uint64_t seed, const BasisMaker& make_basis) {
  Observations subset = request.sample->at_most(1024, seed);
  drop_copies(subset);
  const auto gp = fitted_gp(found, subset);
  request.kernel = found.kernel;
  request.amplitude = gp->amplitude();
  request.ridge = gp->settings().noise.mean();
  return {make_basis(request), gp->amplitude(), request.ridge, found.converged};
}

BQUAD_INLINE LearnedBasis ExactFitRecipe::learn(const BasisRequest& request, const Vector& spreads,
                                                const FitOptions& options) const {
  Observations subset = request.sample->at_most(1024, options.seed);
  drop_copies(subset);
  const Likelihood likelihood = exact_likelihood;
  return basis_for(Search{likelihood, spreads, options}.run(request.kernel, subset), request,
                   options.seed, basis);
}

BQUAD_INLINE RowNoise::RowNoise(const Basis& basis, double amplitude, const Observations& data) {
  if (data.noise_given()) {
    reference = data.noise.minCoeff();
    if (data.noise.maxCoeff() > reference) {
      const double signal_variance = amplitude * variances(basis.kernel, data.x.topRows(1))[0];
      const double least = std::max(reference, noise_floor(data.size()) * signal_variance);
      precisions =
          tabulate(data.size(), [&](Index i) { return least / std::max(data.noise[i], least); });
    }
  }
}

BQUAD_INLINE void warn_of_jitter(Estimate& estimate, const Regression& regression, double scale) {
  if (regression.jitter() > 0) {
    warn(estimate.warnings, jitter_warning(regression.jitter() * square(scale)));
  }
}

inline std::shared_ptr<const Regression> first_pass(const std::shared_ptr<const Basis>& basis,
                                                    const Observations& data,
                                                    RegressionSettings settings,
                                                    const Progress& progress) {
  const RowNoise noise(*basis, settings.amplitude, data);
  settings.ridge = data.noise_given() ? noise.reference / settings.amplitude : settings.ridge;
  return shared_new<const Regression>(
      basis, summarise(*basis, data.x, data.y, noise.precisions, progress), settings);
}

/// `check` turns the scored rows into a variance.
inline Solution second_pass(const std::shared_ptr<const Regression>& regression,
                            const Observations& data, const Progress& progress,
                            FunctionRef<double(const ScoredRows&)> check) {
  const Basis& basis = regression->basis();
  report(progress, "checking", 0.0);
  ScoredRows rows = score_rows(*regression, data.x, data.y,
                               RowNoise(basis, regression->amplitude(), data).precisions);
  Solution solution{.estimate = low_rank_estimate(*regression, check(rows)),
                    .weights = std::move(rows.weights),
                    .kernel = basis.kernel,
                    .amplitude = std::sqrt(regression->amplitude()),
                    .predict = [regression](const Points& x) { return regression->predict(x); },
                    .leave_one_out = std::move(rows.leave_one_out),
                    .basis = basis.points};
  solution.estimate.fit = low_rank_summary(*regression, rows.residuals);
  warn_of_jitter(solution.estimate, *regression, data.scale);
  return solution;
}

BQUAD_INLINE Solution condition_low_rank(const BasisMaker& make_basis, const MeansRule& means,
                                         const AnyKernel& kernel, const Observations& data,
                                         const ConditionOptions& options) {
  require(!options.clip_eigenvalues,
          "clip_eigenvalues is set, but a low-rank model has no Gram matrix to clip");
  const Observations sample = data.at_most(largest_sample, 0);
  const auto basis = make_basis({kernel, &sample, bounding_box(data.x), sample.noise.mean(),
                                 options.memory_budget, options.progress});
  const auto regression = first_pass(basis, data, {}, options.progress);
  Solution solution = second_pass(regression, data, options.progress, [&](const ScoredRows& rows) {
    if (basis->faithful) {
      return 0.0;
    }
    return data.size() <= largest_kernel_score ? kernel_score(kernel, means, data, rows.weights)
                                               : residual_variance(*regression, rows.residuals);
  });
  solution.leave_one_out = {};
  solution.estimate.fit = {};
  return solution;
}

BQUAD_INLINE void finish_fit(Estimate& estimate, const LearnedBasis& learned,
                             const Observations& sample) {
  estimate.degrees_of_freedom =
      sample.noise_given() ? infinity : static_cast<double>(estimate.n - 1);
  warn_all(estimate.warnings, fit_warnings({.kernel = {}, .converged = learned.converged}, sample));
}

BQUAD_INLINE std::shared_ptr<const Regression> fitted_regression(const LearnedBasis& learned,
                                                                 const Observations& data,
                                                                 const Progress& progress) {
  return first_pass(learned.basis, data,
                    {learned.amplitude, learned.ridge, data.has_mean, !data.noise_given()},
                    progress);
}

BQUAD_INLINE Solution fitted_solution(const std::shared_ptr<const Regression>& regression,
                                      const LearnedBasis& learned, const Observations& data,
                                      const Progress& progress) {
  Solution solution = second_pass(regression, data, progress, [&](const ScoredRows& rows) {
    return residual_variance(*regression, rows.residuals);
  });
  finish_fit(solution.estimate, learned, data);
  return solution;
}

BQUAD_INLINE Solution fit_low_rank(const BasisLearner& learn, const AnyKernel& kernel,
                                   Observations data, const Vector& spreads,
                                   const FitOptions& options) {
  require_host(options.execution, "a low-rank model's likelihood");
  const std::vector<Index> places =
      data.size() <= most_rows_checked_for_copies ? drop_copies(data) : std::vector<Index>();
  const Observations sample = data.at_most(largest_sample, options.seed);
  const LearnedBasis learned =
      learn({kernel, &sample, bounding_box(data.x), 0, options.memory_budget, options.progress},
            spreads, options);
  Solution solution = fitted_solution(fitted_regression(learned, data, options.progress), learned,
                                      data, options.progress);
  if (!places.empty()) {
    restore_copies(solution, places);
  }
  return solution;
}

BQUAD_INLINE Vector measure_centre(const AnyMeasure& measure) {
  const Matrix probes = typical_points(measure, 64);
  Vector centre(probes.cols());
  for (Index axis = 0; axis < centre.size(); ++axis) {
    std::vector<double> values(column_of(probes, axis), column_of(probes, axis + 1));
    std::sort(values.begin(), values.end());
    centre[axis] = values[values.size() / 2];
  }
  return centre;
}

BQUAD_INLINE void require_basis_memory(Index size, std::size_t budget) {
  require_memory(text("a model with ", size, " features"), 6 * square(static_cast<double>(size)),
                 budget, "use fewer");
}

}  // namespace bquad::detail
