#pragma once

// Every number that shapes the default model's answer, with its reason. An experiment named here is
// on the accuracy benchmark's seeds from 0; docs/accuracy.md reports on others.

#include <array>
#include <bquad/core/types.hpp>

namespace bquad::detail::tuning {

// The weights.

/// A member's weight is its sd to minus this power. The power 2 would be best if the members'
/// errors were independent. They share their rows, so a worse member adds little.
inline constexpr double weight_power = 4;
/// A member's distance from the average adds to the variance with weights of this power. A worse
/// member that disagrees is still evidence against the best. On tables with heavy tails, the power
/// 4 held 50 of 56 intervals, and this 53.
inline constexpr double dissent_power = 2;
/// A member with less weight moves neither the mean nor the sd, and is dropped to free its memory.
inline constexpr double least_weight = 1e-6;
/// The least sd, in sds of the values. Tables keep about 9 digits, which no residual reveals.
inline constexpr double least_sd = 1e-8;
/// Rounding averages out, so past so many rows that floor falls as their root.
inline constexpr double least_sd_rows = 1024;

// The search for kernels. A loss is a negative log-likelihood, in nats.

/// The likelihood is overconfident about functions that no kernel made, so only a lead of this much
/// is taken as evidence: to stop trying rougher kernels, or to pay for a warp.
inline constexpr double clear_lead = 10;
/// A kernel this far behind the best is given up. The gap grows with the rows, so more will not
/// close it.
inline constexpr double decisive_lead = 40;
/// A polynomial has outrun the kernels if their typical error on the first subset is this many
/// times its own. Four times the rows gained a kernel a factor of 20 or less.
inline constexpr double outrunning_misfit = 300;

/// The search for one kernel ends when its steps gain less than this: a nat for 1,000 rows. Moving
/// the hyperparameters by so little hardly moves the integral.
inline double least_gain(Index rows) { return 1e-3 * static_cast<double>(rows); }
/// With more inputs than this, and more rows than the first subset, they are screened.
inline constexpr Index most_unscreened_inputs = 10;
/// A first fit whose held-out error is more, in sds of the values, cannot say which are idle.
inline constexpr double screening_misfit = 0.6;
/// An idle input may have served as noise, so the nugget may grow by this, in its logarithm,
/// without it.
inline constexpr double screening_nugget_step = 0.7;

/// So many kernels go on from a subset to more rows: the best, and its neighbours in smoothness.
/// Each costs a whole fit.
inline constexpr std::size_t surviving_kernels = 3;
/// Hyperparameters, terms and frequencies are sought on about this many rows. More change them
/// little, and cost as the cube.
inline constexpr Index search_rows = 1024;
/// Stated noise below this share of the values' variance is rounding. The kernels then fit their
/// own nugget, which also stands for their misfit.
inline constexpr double negligible_noise = 1e-12;

// The solvers.

/// The most rows in one Cholesky factor: about a second, and 128 MiB.
inline constexpr Index exact_rows = 4096;
/// Factors of up to so many rows are found side by side. A larger one keeps many threads busy by
/// itself, and needs the memory.
inline constexpr Index side_by_side_rows = 2 * search_rows;
/// Nystrom's rank keeps N rank^2 near this, within these limits.
inline constexpr double low_rank_work = 1e11;
inline constexpr double least_rank = 256;
inline constexpr double greatest_rank = 1536;
/// Equispaced's iterative solver stalls when the noise is a smaller share of the variance.
inline constexpr double least_iterative_noise = 1e-5;
/// Nystrom is the slower, so it replaces Equispaced only if it would divide the variance by this
/// much.
inline constexpr double worthwhile_gain = 10;
/// If Equispaced's series leaves out more than the noise, lengthscales of at most this many spreads
/// are tried. Over the measure, such a kernel is already close to a low polynomial.
inline constexpr double longest_series_length = 10;
/// Errors that average out make the sd fall as the root of the rows. If Vecchia's is this many
/// times that, or leaves this share of the first fit's held-out error, its neighbourhoods are too
/// small for the function, and a low-rank solver is tried too.
inline constexpr double slow_gain = 1.5;
inline constexpr double unhelped_error = 0.8;
/// A trend is not given all the rows if its sd would still be this many times another member's.
inline constexpr double hopeless_sd = 4;
/// A member with less weight on the searched rows is not fitted to more. Its sd is over 5 times the
/// best.
inline constexpr double least_weight_to_extend = 1e-3;
/// Once two kernels have been, or one past the exact solver's size, another needs this weight.
inline constexpr double least_weight_of_third = 0.15;
/// Nor is one that differs only in its kernel from so many that were. Two can still disagree.
inline constexpr Index most_alike = 2;
/// Of a stream, a sample of so many values is held for the trends: 32 MiB, which is as many as
/// `bquad-integrate` holds of a table that it does not stream.
inline constexpr Index held_stream_values = Index{1} << 22U;
/// A stream's low-rank solver is not run if the sample gives less than this share of its likely sd.
inline constexpr double outdoing_sd = 0.7;
/// If noise is this share of the held-out error, more rows help and a finer solver does not.
inline constexpr double noise_limited_share = 0.5;

/// In bytes, for a grid over a region: about 250 cells a side. A finer one serves only a rough
/// kernel, whose own variance is far above that grid's error.
inline constexpr std::size_t region_grid_budget = std::size_t{8} << 20U;

// The lattice.

/// It is no use if its variance is this many times that of random points, for a function of which
/// nothing is known. With very many inputs, the best is little better than they are.
inline constexpr double worst_lattice_variance = 4;
/// If the rows lean from their places, the mean moves by this many sds of the values for each unit
/// of the cube. A straight line would give the root of 12.
inline constexpr double lattice_drift_slope = 4;
/// Only if fewer rows than this make up the held-out errors can a few values carry the integral.
inline constexpr double few_lattice_errors = 100;
/// The rounding of the average, relative to the values.
inline constexpr double lattice_rounding = 4 * epsilon;

// The logarithmic warp.

/// It needs this many rows for each input and the mean, as any fit is advised to have.
inline constexpr Index warp_rows_per_input = 4;
/// With more than this share of the rows tied at the lowest value, its likelihood has no maximum.
inline constexpr double greatest_tied_share = 0.02;
/// The logarithm of its gap, in sds of the values: from rounding, to where the warp is linear.
inline constexpr double least_log_gap = -28;
inline constexpr double greatest_log_gap = 5;
/// Where the search for the gap starts.
inline constexpr std::array<double, 5> starting_log_gaps{-12, -7, -3, -0.5, 2};
/// Its parameters are fitted to every row, though few rows may carry the integral. The variance
/// grows by this times the parameters for each of those. Akaike's correction would give 2; it is
/// doubled because the errors are exponentiated.
inline constexpr double optimism = 4;
/// Sobol points for the integral of a warped member: this many a row, within these limits.
inline constexpr Index points_per_row = 128;
inline constexpr Index fewest_points = Index{1} << 15U;
inline constexpr Index most_points = Index{1} << 17U;
/// On more rows than this, points are costly once they sum so many terms, about 0.2 s.
inline constexpr Index many_rows = 384;
inline constexpr double cheap_terms = 6e7;
/// Points for its variance, which costs their square.
inline constexpr Index variance_points = 2048;

// Gradients.

/// The search starts with this noise in the slopes, relative to the kernel's variance. It finds its
/// way down from too much noise, but not always up from too little.
inline constexpr double starting_slope_noise = 1e-3;
/// So many whole gradients for each input show the directions in which the function varies.
inline constexpr Index gradients_per_direction = 2;
/// A member with gradients holds about so many matrices of its values and slopes at once.
inline constexpr double sloped_matrices = 4;

/// A member that has only the values is dropped if one with more to go on has a smaller sd, and
/// held-out errors this many times smaller. Its dissent would only show how little it knows.
inline constexpr double superseding_gain = 2;

// Levels.

/// Where rows are few, a kernel's search is repeated without each of so many folds of them.
inline constexpr Index refit_folds = 8;

/// A cheaper level must make the values this many nats likelier, or it is taken to be unrelated.
inline constexpr double least_level_gain = 5;
/// Or this many, if it is taken at its face value, since no multiple of it is then fitted.
inline constexpr double least_face_value_gain = 1;
/// A trend and the cheaper level's multiple must leave so many rows over.
inline constexpr Index spare_correction_rows = 2;

// The maps of the inputs.

/// Normal scores are lost to rounding for a row farther into a tail than this.
inline constexpr double least_tail = 1e-12;
/// Rows count as spaced by logarithms if that is more likely than even spacing by this many nats,
/// and by this many for each level. Uniform rows reach neither by chance.
inline constexpr double least_log_spacing_lead = 3;
inline constexpr double log_spacing_lead_per_level = 0.25;
/// The logarithm of the input itself is preferred to a shifted one within this many nats.
inline constexpr double natural_origin_lead = 2;

/// A polynomial that needs this degree in a bounded input may be following a singularity beyond
/// one end, and the logarithm of the distance from there is tried.
inline constexpr Index singular_degree = 5;
/// That place is sought with the input's degree cut to this, so that the logarithm must do the
/// work.
inline constexpr Index reduced_degree = 3;
/// It is within this share of the input's range. From farther, a polynomial gains a digit in 2
/// degrees.
inline constexpr double greatest_singular_distance = 0.25;
/// It is at least this share of the nearest row's distance from the end, since the rows cannot tell
/// any nearer places apart.
inline constexpr double least_singular_distance = 1e-2;

// The plateau.

/// Its value must fill this share of the rows, so that rounding does not make one.
inline constexpr double least_plateau_share = 0.05;
/// Off it, a fit needs this many rows more than the inputs.
inline constexpr Index spare_plateau_rows = 4;
/// Trees that fit the rows equally well; their spread gives the edge's sd to 15%.
inline constexpr Index plateau_trees = 24;
/// Folds for the rows that a tree would misplace. Each leaves out few enough to act as one row.
inline constexpr Index plateau_folds = 16;

// The polynomial.

/// Random rows fix a degree stably only up to about the root of their number.
inline constexpr Index greatest_degree = 24;
/// Each input starts with candidates up to this degree, and each pair with their product.
inline constexpr Index starting_degree = 4;
/// Among more inputs than this, once they are screened, only those that matter start with pairs.
inline constexpr Index most_paired_inputs = 32;
/// The most terms, in all and for each row. The search costs their square. On the borehole with
/// 1,024 rows, 300 gave a fifth of the error of 150.
inline constexpr Index most_terms = 300;
inline constexpr double most_terms_per_row = 0.7;
/// The candidates' values fill at most this many doubles, 128 MiB.
inline constexpr Index most_candidate_values = Index{1} << 24U;
/// A term must gain this many nats for each degree, and 1 for each input and each missing parent.
inline constexpr double cost_per_degree = 0.5;
/// On many rows, terms are taken in batches of this share of those so far, from a list of the best
/// candidates with so many for each place. The others are brought up to date once a batch.
inline constexpr double term_batch_share = 0.125;
inline constexpr Index candidates_per_place = 6;
/// A batch ends early when the gain falls below this share of its first, since terms that are not
/// on its list may then do better.
inline constexpr double least_batch_gain = 0.3;
/// The search ends after this many terms, and this share more, have failed to help. A useful term
/// may be reached only through a few useless parents.
inline constexpr Index term_patience = 12;
inline constexpr double term_patience_share = 0.5;
/// A term whose coefficient is within 2 standard errors of 0 is pruned.
inline constexpr double least_t_squared = 4;
/// On a tied input, so many levels must be left over beyond the degree. Otherwise the polynomial is
/// exact on the levels whatever the function does between them.
inline constexpr Index spare_levels = 3;
/// As many rows of each category must be left over. While the categories differ only by constants,
/// this share of a rare one's is enough, which gives it a constant of its own from 2 rows.
inline constexpr double spare_level_share = 0.45;
/// Choosing terms shrank the held-out errors by this share of the factor that the integral allows
/// for, up to about the next, on Genz's and other smooth functions with 48 to 256 rows.
inline constexpr double realised_selection = 0.7;
inline constexpr double greatest_selection_optimism = 4;
/// Fewer rows can lie on a line by symmetry.
inline constexpr Index fewest_trend_rows = 8;
/// A trend whose held-out error is below this, in sds of the values, leaves a kernel nothing to
/// gain.
inline constexpr double exact_misfit = 1e-7;

// The sinusoids.

/// More than a few are a smooth function's series, which a kernel fits as well.
inline constexpr Index most_tones = 3;
/// Frequencies are sought on this many rows.
inline constexpr Index tone_rows = 512;

// The ridge.

/// Neither a ridge nor regimes are sought beside a member whose held-out errors are within this
/// share of the values' sd.
inline constexpr double least_ridge_error = 0.02;
/// Each weight of a sum needs so many rows.
inline constexpr Index rows_per_ridge_weight = 4;
/// The weights are sought on so many rows, or on so many for each input if that is more.
inline constexpr Index ridge_rows = 200;
inline constexpr Index ridge_rows_per_input = 10;
/// Each start gets the first number of steps. The best goes on, in rounds of the second.
inline constexpr Index ridge_trial_steps = 12;
inline constexpr Index ridge_round_steps = 10;
inline constexpr Index most_ridge_rounds = 12;
/// A round must gain the first in log-likelihood if the ridge leads its rival, or else the second.
inline constexpr double hopeful_ridge_gain = 1;
inline constexpr double quick_ridge_gain = 4;
/// Past this share of the values' sd, better weights gain less than sampling the integral loses.
inline constexpr double settled_ridge_error = 3e-4;
/// A ridge is kept if its errors are within this share of the rival's, once it has paid for W.
inline constexpr double worthwhile_ridge_error = 0.8;
/// An input's logarithm is tried if it stays above this share of its median.
inline constexpr double least_logarithmic_input = 0.02;

// The regimes.

/// The gap between them, in sds of the values. One that comes by chance costs only time.
inline constexpr double least_regime_gap = 0.5;
/// The boundary's lengthscales are tried at these multiples of the inputs' spreads, from nearly a
/// plane to a closed curve, on so many rows.
inline constexpr std::array<double, 3> boundary_lengths{16, 5, 1.5};
inline constexpr Index boundary_rows = 256;
/// Its latent noise is tried at these shares of the latent process's variation.
inline constexpr std::array<double, 3> boundary_noises{0.003, 0.15, 0.5};
/// An input that seems idle keeps this share of the variation, since few rows lie near the
/// boundary.
inline constexpr double least_boundary_relevance = 0.05;
/// Expectation propagation halves its error in about each sweep.
inline constexpr Index boundary_sweeps = 12;
/// A site with less curvature adds less than this share to its cavity's precision, and is dropped.
inline constexpr double least_site_curvature = 3e-3;

// The guards for what the design cannot show.

/// Holding out a level doubles the gap to the next, and so overstates the error: by 2 for a kink,
/// and more for a smooth function.
inline constexpr double level_shift_share = 0.6;
/// A point is in a gap if it is farther from every row than this share of rows are from their
/// nearest.
inline constexpr double spacing_percentile = 0.9;
/// Rows drawn from the measure leave 1 - spacing_percentile in gaps, give or take 0.3 / sqrt(N),
/// where N counts the rows or the probes, whichever are fewer. This is three times that.
inline constexpr double gap_share_margin = 0.9;
/// The share of the rows, nearest the gaps, that is held out to show the error of extrapolating.
inline constexpr double frontier_share = 0.25;
/// A tail beyond the rows adds its mass times its predictions' sd times this. With Gumbel and with
/// correlated lognormal inputs, 0 held 85 and 91 intervals of 100, 1 held 92, and 2 held 100
/// and 97.
inline constexpr double tail_inflation = 1.5;
/// The tails beyond the rows are found among so many points, and each is predicted at up to so
/// many.
inline constexpr Index tail_probes = 8192;
inline constexpr Index most_tail_points = 128;
/// Points of the measure by which gaps are found, to about 1% of its mass.
inline constexpr Index design_probes = 1024;

// Draws of the function, for its spread, tails and indices.

/// About so many batches of so many pairs, which place each end of a 95% interval to a tenth.
inline constexpr double draw_batches = 4;
inline constexpr Index draw_pairs = 32;
/// The first so many pairs have no slow error, and give the estimate. That error says how little is
/// known, and must not pass for variation of the function.
inline constexpr Index estimating_pairs = 8;
/// A member with less weight in the dissent cannot move the ends of such an interval.
inline constexpr double least_drawn_weight = 0.025;
/// A member with less weight is left out of the mean that the draws are compared with.
inline constexpr double least_averaged_weight = 0.05;
/// The logarithm of a fitted amplitude has an sd of this over the root of the rows. A right model
/// would give 0.7. On the 72 hardest designs of the UQ suite, 3 held one more interval of 216, and
/// made those of the spread a third wider.
inline constexpr double amplitude_log_sd = 2;
/// A member's mean is within this many of its sds of a plateau that it only blurs.
inline constexpr double plateau_ripple = 3;
/// The mean is cheap, so it is evaluated at up to this many points, which give a 95% quantile to
/// about 0.001 sd.
inline constexpr Index most_mean_points = Index{1} << 18U;
/// A dearer mean gets as many as make this many terms, a twentieth of a second; but at least this
/// many for each row, so that they reach farther into the tails than the rows speak for.
inline constexpr double mean_terms = 1.4e8;
inline constexpr Index mean_points_per_row = 128;
/// The bulk of the distribution needs fewer, up to this many in all.
inline constexpr double bulk_points_per_row = 16;
inline constexpr double most_bulk_points = 65536;
/// They fill at most so many doubles, 128 MiB.
inline constexpr Index most_coordinates = Index{1} << 24U;
/// Their sampling error is found from so many parts, each of which is an even set itself.
inline constexpr Index mean_parts = 8;
/// A draw costs the cube of its points: this many for the output's distribution, and this many
/// base points for an index or a main effect.
inline constexpr Index draw_points = 768;
inline constexpr Index draw_base_points = 128;
/// Shapley effects average over every order of so many inputs, which have 63 sets to hold. With
/// more, a random order serves so many points, which are enough to be even.
inline constexpr Index most_enumerated_inputs = 6;
inline constexpr Index points_per_order = 64;
/// The most points in one part. The search for neighbours costs as many times the pool.
inline constexpr Index most_shapley_points = 8192;
/// A measure with no conditional law lends each point the other inputs of its nearest among so
/// many.
inline constexpr Index neighbour_pool = 2048;
/// The bias of borrowing from neighbours shows as the change when the pool is this much smaller. It
/// at least doubles then, for up to 8 held inputs.
inline constexpr Index pool_thinning = 16;
/// The rows speak for a tail in which a table of their size has this many rows, on average.
inline constexpr double least_expected_rows = 0.1;
/// A spread is doubtful if more than this share of it comes from beyond there.
inline constexpr double greatest_unseen_share = 0.1;

// The warnings.

/// With so few levels, no held-out level says what lies between them.
inline constexpr Index few_levels = 3;
/// A nugget is warned of above this share of the values' variance, if the noise was said to be
/// none.
inline constexpr double notable_nugget = 1e-2;
/// Members disagree if their spread widens the sd by this factor, and one is as many of its own sds
/// away.
inline constexpr double disagreement = 2;
/// A mean square error on a large table is taken over this many rows, which gives it to about 2%.
inline constexpr Index summary_rows = 8192;

}  // namespace bquad::detail::tuning
