#pragma once

// The bodies of bquad's functions, for a build without CMake. Define BQUAD_COMPILED for every file
// of your program, and include this header in exactly one of them. The others then compile in
// seconds. With CMake, link bquad::compiled instead, which reads the list below. It builds
// only a few units, since each compiles Eigen and the same templates again.

#if !defined(BQUAD_COMPILED) && defined(BQUAD_INLINE)
#error \
    "bquad: define BQUAD_COMPILED, or include <bquad/implementation.hpp> before all else of bquad"
#elif !defined(BQUAD_COMPILED)
#define BQUAD_COMPILED
#endif

#include <bquad/core/host_flags.hpp>

#ifdef BQUAD_HOST_HAS_LOOSE_MATH
#error "bquad: add -fno-fast-math -fno-rounding-math for the file that includes implementation.hpp"
#endif

// Unit: foundations
#include <bquad/core/advice.ipp>
#include <bquad/core/columns.ipp>
#include <bquad/core/compiled.ipp>
#include <bquad/core/errors.ipp>
#include <bquad/core/finite.ipp>
#include <bquad/core/numbers.ipp>
#include <bquad/core/progress.ipp>
#include <bquad/core/random.ipp>
#include <bquad/core/rows.ipp>
#include <bquad/core/threads.ipp>
#include <bquad/core/warning.ipp>

#include <bquad/numerics/algebra/cholesky.ipp>
#include <bquad/numerics/algebra/conjugate_gradients.ipp>
#include <bquad/numerics/algebra/dense.ipp>
#include <bquad/numerics/algebra/eigensystem.ipp>
#include <bquad/numerics/algebra/lanczos.ipp>
#include <bquad/numerics/algebra/packed_product.ipp>
#include <bquad/numerics/algebra/pivoted_cholesky.ipp>
#include <bquad/numerics/algebra/symmetric_product.ipp>
#include <bquad/numerics/algebra/triangular.ipp>
#include <bquad/numerics/categorical.ipp>
#include <bquad/numerics/decision_tree.ipp>
#include <bquad/numerics/empirical.ipp>
#include <bquad/numerics/fft.ipp>
#include <bquad/numerics/functions/special.ipp>
#include <bquad/numerics/grid.ipp>
#include <bquad/numerics/nufft.ipp>
#include <bquad/numerics/optimise.ipp>
#include <bquad/numerics/rules/gauss_legendre.ipp>
#include <bquad/numerics/rules/rank1_lattice.ipp>
#include <bquad/numerics/rules/root_quadrature.ipp>
#include <bquad/numerics/rules/sobol.ipp>
#include <bquad/numerics/rules/trapezoids.ipp>

#include <bquad/spectra/algebra.ipp>
#include <bquad/spectra/features.ipp>
#include <bquad/spectra/line.ipp>
#include <bquad/spectra/radial.ipp>
#include <bquad/spectra/spectrum.ipp>
#include <bquad/spectra/spread.ipp>

#include <bquad/measures/any_measure.ipp>
#include <bquad/measures/box.ipp>
#include <bquad/measures/copula.ipp>
#include <bquad/measures/density.ipp>
#include <bquad/measures/discrete.ipp>
#include <bquad/measures/distributions.ipp>
#include <bquad/measures/gaussian.ipp>
#include <bquad/measures/independent.ipp>
#include <bquad/measures/joint.ipp>
#include <bquad/measures/line_law.ipp>
#include <bquad/measures/marginal.ipp>
#include <bquad/measures/moments.ipp>
#include <bquad/measures/orthonormal_polynomials.ipp>
#include <bquad/measures/points/even_points.ipp>
#include <bquad/measures/points/point_sets.ipp>
#include <bquad/measures/points/unit_cube.ipp>
#include <bquad/measures/region.ipp>
#include <bquad/measures/run_time.ipp>
#include <bquad/measures/samples.ipp>
#include <bquad/measures/truncated_normal.ipp>

// Unit: operators
#include <bquad/kernels/algebra.ipp>
#include <bquad/kernels/axiswise.ipp>
#include <bquad/kernels/brownian.ipp>
#include <bquad/kernels/constant.ipp>
#include <bquad/kernels/cosines.ipp>
#include <bquad/kernels/erased/any_kernel.ipp>
#include <bquad/kernels/erased/batching.ipp>
#include <bquad/kernels/erased/combination.ipp>
#include <bquad/kernels/erased/differentiated.ipp>
#include <bquad/kernels/erased/screened.ipp>
#include <bquad/kernels/erased/unordered.ipp>
#include <bquad/kernels/execution.ipp>
#include <bquad/kernels/factors.ipp>
#include <bquad/kernels/kernel.ipp>
#include <bquad/kernels/matrices/gram_system.ipp>
#include <bquad/kernels/matrices/low_rank.ipp>
#include <bquad/kernels/matrices/stacked_points.ipp>
#include <bquad/kernels/matrices/tiled.ipp>
#include <bquad/kernels/named.ipp>
#include <bquad/kernels/profiles.ipp>
#include <bquad/kernels/radial.ipp>
#include <bquad/kernels/spectral_mixture.ipp>
#include <bquad/kernels/stationary.ipp>
#include <bquad/kernels/sums/fourier_series.ipp>
#include <bquad/kernels/sums/gauss_sums.ipp>
#include <bquad/kernels/sums/series_sums.ipp>

#include <bquad/operators/analytic.ipp>
#include <bquad/operators/automatic.ipp>
#include <bquad/operators/closed_forms/gaussian_line.ipp>
#include <bquad/operators/closed_forms/gaussian_terms.ipp>
#include <bquad/operators/closed_forms/matern_line.ipp>
#include <bquad/operators/embedding.ipp>
#include <bquad/operators/feature_means.ipp>
#include <bquad/operators/fft.ipp>
#include <bquad/operators/grid/convolution.ipp>
#include <bquad/operators/grid/fft_means.ipp>
#include <bquad/operators/grid/fft_plan.ipp>
#include <bquad/operators/grid/lattice.ipp>
#include <bquad/operators/grid/region_masses.ipp>
#include <bquad/operators/kernel_means.ipp>
#include <bquad/operators/monte_carlo.ipp>
#include <bquad/operators/point_sums.ipp>
#include <bquad/operators/sample_sums.ipp>
#include <bquad/operators/separable.ipp>
#include <bquad/operators/wrapped.ipp>

// Unit: models
#include <bquad/models/estimate.ipp>
#include <bquad/models/exact.ipp>
#include <bquad/models/exact_gp.ipp>
#include <bquad/models/exact_process.ipp>
#include <bquad/models/exponentiated.ipp>
#include <bquad/models/lattice_model.ipp>
#include <bquad/models/low_rank/accumulator.ipp>
#include <bquad/models/low_rank/basis.ipp>
#include <bquad/models/low_rank/equispaced.ipp>
#include <bquad/models/low_rank/fourier_basis.ipp>
#include <bquad/models/low_rank/inducing_points.ipp>
#include <bquad/models/low_rank/likelihood.ipp>
#include <bquad/models/low_rank/model.ipp>
#include <bquad/models/low_rank/nystrom.ipp>
#include <bquad/models/low_rank/process.ipp>
#include <bquad/models/low_rank/regression.ipp>
#include <bquad/models/low_rank/scoring.ipp>
#include <bquad/models/low_rank/sparse_spectrum.ipp>
#include <bquad/models/low_rank/toeplitz.ipp>
#include <bquad/models/low_rank/tones.ipp>
#include <bquad/models/observations.ipp>
#include <bquad/models/sloped_process.ipp>
#include <bquad/models/solution.ipp>
#include <bquad/models/training/fitting.ipp>
#include <bquad/models/training/likelihood.ipp>
#include <bquad/models/training/search_space.ipp>
#include <bquad/models/trends/polynomial_trend.ipp>
#include <bquad/models/trends/tone_trend.ipp>
#include <bquad/models/trends/trend.ipp>
#include <bquad/models/warnings.ipp>

#include <bquad/diagnostics/chain.ipp>
#include <bquad/diagnostics/checked_fit.ipp>
#include <bquad/diagnostics/collinearity.ipp>
#include <bquad/diagnostics/coverage.ipp>
#include <bquad/diagnostics/design.ipp>
#include <bquad/diagnostics/extreme_values.ipp>
#include <bquad/diagnostics/failures.ipp>
#include <bquad/diagnostics/gathering.ipp>
#include <bquad/diagnostics/gradients.ipp>
#include <bquad/diagnostics/lattice_rows.ipp>
#include <bquad/diagnostics/slips.ipp>

#include <bquad/sampling/cheapest.ipp>
#include <bquad/sampling/checks.ipp>
#include <bquad/sampling/cholesky.ipp>
#include <bquad/sampling/ciq.ipp>
#include <bquad/sampling/draw.ipp>
#include <bquad/sampling/lemmas.ipp>
#include <bquad/sampling/nufft.ipp>
#include <bquad/sampling/preconditioner.ipp>
#include <bquad/sampling/random_function.ipp>
#include <bquad/sampling/rff.ipp>
#include <bquad/sampling/sample.ipp>
#include <bquad/sampling/with_integral.ipp>

// Unit: ensemble
#include <bquad/ensemble/average.ipp>
#include <bquad/ensemble/categories.ipp>
#include <bquad/ensemble/draws.ipp>
#include <bquad/ensemble/ensemble.ipp>
#include <bquad/ensemble/guards/doubts.ipp>
#include <bquad/ensemble/guards/guards.ipp>
#include <bquad/ensemble/guards/refits.ipp>
#include <bquad/ensemble/guards/tails.ipp>
#include <bquad/ensemble/maps/active_directions.ipp>
#include <bquad/ensemble/maps/input_map.ipp>
#include <bquad/ensemble/maps/logarithmic_map.ipp>
#include <bquad/ensemble/maps/singular_map.ipp>
#include <bquad/ensemble/members/baseline.ipp>
#include <bquad/ensemble/members/corrected_process.ipp>
#include <bquad/ensemble/members/corrections.ipp>
#include <bquad/ensemble/members/gradients.ipp>
#include <bquad/ensemble/members/hypotheses.ipp>
#include <bquad/ensemble/members/lattice_member.ipp>
#include <bquad/ensemble/members/levels.ipp>
#include <bquad/ensemble/members/member.ipp>
#include <bquad/ensemble/members/member_integral.ipp>
#include <bquad/ensemble/members/plateau.ipp>
#include <bquad/ensemble/members/ridge.ipp>
#include <bquad/ensemble/members/shifted_logarithm.ipp>
#include <bquad/ensemble/members/warp.ipp>
#include <bquad/ensemble/scale/large_table.ipp>
#include <bquad/ensemble/scale/solvers.ipp>
#include <bquad/ensemble/scale/stream.ipp>
#include <bquad/ensemble/search/pace.ipp>
#include <bquad/ensemble/search/polynomial_search.ipp>
#include <bquad/ensemble/search/screening.ipp>
#include <bquad/ensemble/search/selection.ipp>
#include <bquad/ensemble/search/trend_search.ipp>
#include <bquad/ensemble/settings.ipp>

// Unit: answers
#include <bquad/analysis/curves/components.ipp>
#include <bquad/analysis/curves/curve.ipp>
#include <bquad/analysis/curves/curve_output.ipp>
#include <bquad/analysis/curves/grouping.ipp>
#include <bquad/analysis/curves/link.ipp>
#include <bquad/analysis/curves/output_set.ipp>
#include <bquad/analysis/curves/shared_kernel.ipp>
#include <bquad/analysis/functions/composed_function.ipp>
#include <bquad/analysis/functions/derived_function.ipp>
#include <bquad/analysis/functions/difference.ipp>
#include <bquad/analysis/functions/ensemble_function.ipp>
#include <bquad/analysis/functions/fitted_function.ipp>
#include <bquad/analysis/functions/member_mixture.ipp>
#include <bquad/analysis/functions/scenario.ipp>
#include <bquad/analysis/indices/conditional_points.ipp>
#include <bquad/analysis/indices/sensitivity.ipp>
#include <bquad/analysis/indices/shapley.ipp>
#include <bquad/analysis/output/borrowed_law.ipp>
#include <bquad/analysis/output/held_out_rows.ipp>
#include <bquad/analysis/output/output.ipp>
#include <bquad/analysis/output/output_law.ipp>
#include <bquad/analysis/output/plain_sample.ipp>
#include <bquad/analysis/output/predictor.ipp>
#include <bquad/analysis/output/scatter.ipp>
#include <bquad/analysis/output/statistic.ipp>
#include <bquad/analysis/output/support.ipp>
#include <bquad/analysis/quantity.ipp>
#include <bquad/analysis/surrogate.ipp>

#include <bquad/fit.ipp>
#include <bquad/outputs.ipp>

#include <bquad/active/basic_planner.ipp>
#include <bquad/active/design.ipp>
#include <bquad/active/evidence.ipp>
#include <bquad/active/frame.ipp>
#include <bquad/active/fresh_points.ipp>
#include <bquad/active/importance.ipp>
#include <bquad/active/integral/choice.ipp>
#include <bquad/active/integral/greedy.ipp>
#include <bquad/active/integrate.ipp>
#include <bquad/active/local_process.ipp>
#include <bquad/active/planner.ipp>
#include <bquad/active/posterior/climb.ipp>
#include <bquad/active/posterior/edge.ipp>
#include <bquad/active/posterior/peak.ipp>
#include <bquad/active/posterior/peak_error.ipp>
#include <bquad/active/posterior/posterior.ipp>
#include <bquad/active/posterior/refinement.ipp>
#include <bquad/active/posterior/search.ipp>
#include <bquad/active/posterior/summaries.ipp>
#include <bquad/active/posterior/survey.ipp>
#include <bquad/active/probability.ipp>
#include <bquad/active/probability/event.ipp>
#include <bquad/active/probability/limit_state.ipp>
#include <bquad/active/probability/search.ipp>
#include <bquad/active/run.ipp>
#include <bquad/active/standard_measure.ipp>
