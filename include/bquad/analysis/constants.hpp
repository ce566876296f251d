#pragma once

// The constants of the answers about a new run's output. docs/formulas.md has the formulas.

#include <bquad/core/types.hpp>

namespace bquad::detail::tuning {

// The average that predicts.

/// At most so many rows are held out. They give a share to about 0.003.
inline constexpr Index most_held_out_rows = 32768;
/// A member counts by this power of its held-out error. From 4 to 10 made little difference.
inline constexpr double prediction_power = 6;
/// A member with less than this share of the greatest weight in the integral is wild somewhere
/// between the rows, and counts less in proportion.
inline constexpr double trusted_integral_weight = 0.02;
/// Only so many members predict, and none with less than this share of the greatest weight.
inline constexpr Index most_predicting_members = 6;
inline constexpr double least_prediction_weight = 0.05;
/// Held-out errors below this share of the values' sd are rounding, or as good as it.
inline constexpr double exact_error = 1e-4;
/// Errors e, in sds, change the spread by e^2 / 2, and N rows give that to e / sqrt(N). So they
/// start to matter at about this over sqrt(N).
inline constexpr double notable_error = 0.5;
/// With p parameters and N rows, predictions err by 1 + this (p / N)^2 times what the model says.
/// With ten rows of three inputs, intervals covered two thirds of new runs without it.
inline constexpr double few_rows_inflation = 12;
inline constexpr double most_parameters_per_row = 0.5;
/// A design is even if new points are nearer to a row than this share of the rows' own spacing.
/// Random rows give 1, give or take 0.07. Equal steps on a line give 0.25, and a third of the
/// variance.
inline constexpr double even_nearness = 0.8;
/// The model's own sd is averaged over so many points, and only up to so many rows, past which it
/// is dear and small.
inline constexpr Index sd_probes = 64;
inline constexpr Index most_rows_probed = 4096;

// What the values show of their support.

/// So many equal values, and this share of all, are no accident.
inline constexpr Index least_tied_rows = 3;
inline constexpr double least_tied_share = 0.02;
/// If this share of the rows is tied, the output moves in steps, and so do its rare values.
inline constexpr double stepped_share = 0.8;
/// A gap is this many times the spacing of the 4 values on each side, which a smooth density gives
/// once in 1,500 spacings, and at least this share of the range.
inline constexpr double gap_spacings = 12;
inline constexpr Index gap_neighbours = 4;
inline constexpr double least_gap_share = 0.05;
/// An end is judged by this share of the rows, in a table of at least so many.
inline constexpr double end_share = 0.1;
inline constexpr Index least_rows_for_pile = 20;
/// They pile up if their spacing is under this share of the others'. A uniform law gives 1, and a
/// normal one about 3.
inline constexpr double piled_spacing = 0.2;
/// Within so many held-out errors of an edge, a smooth model's ripples would pass it.
inline constexpr double edge_ripple = 5;

// Borrowed residuals.

/// A fit that shares its points takes only so many for each row.
inline constexpr Index borrowing_points_per_row = 4;
/// The model's mean is found at so many points at most, and so many of them make a stratum.
inline constexpr Index borrowing_points = 32768;
inline constexpr Index points_per_stratum = 16;
/// A mean that is e beyond the values' range, with an sd of s, keeps 1 / (1 + (this s / e)^2) of e.
/// On real data, from 1.5 to 6 made little difference. Only so many of the farthest are asked for
/// their sds.
inline constexpr double excess_tempering = 1.5;
inline constexpr std::size_t most_tempered_points = 512;
/// A stratum borrows from the rows within this times sqrt(N) ranks of it, and from so many at most.
inline constexpr double donor_ranks = 0.7;
inline constexpr Index most_donors = 128;
/// Also from those whose prediction is within this share of the local error. Holding a row out
/// moves its prediction away from its value, so closer matches would choose the residual too.
inline constexpr double donor_error_share = 0.42;
/// A local slope of values on predictions is thought to be within this of its regime's, and is
/// never above the next.
inline constexpr double slope_prior_sd = 0.3;
inline constexpr double greatest_slope = 1.5;
/// The rows' influences leave out the error of the slopes and of the members' weights.
inline constexpr double influence_inflation = 1.1;
/// A probability is never surer than this many rows, since a few that fall near the threshold
/// decide it.
inline constexpr double least_doubtful_rows = 0.4;
/// The model extrapolates in the mass of about so many rows, at each end.
inline constexpr double end_rows = 2;
/// N rows may all miss a share of this over N: the rule of three.
inline constexpr double unseen_rows = 3;

// Predictions.

/// The least and greatest of so many residuals hold a new one 95% of the time.
inline constexpr Index least_window_rows = 40;
/// Windows of residuals start this many times in the length of one.
inline constexpr Index window_overlap = 8;
/// The scatter's size follows an input if its slope there has this z-score, which chance gives one
/// input in 400. The slope is at most the next, so that no size is near 0.
inline constexpr double least_size_score = 3;
inline constexpr double greatest_size_slope = 0.8;
/// A point is beyond the rows if it passes them by this share of their range on some input, and by
/// the next many times their mean spacing.
inline constexpr double far_beyond = 0.25;
inline constexpr double far_spacings = 4;
/// A prediction far outside the values' range stands only if its sd is under this share of the way.
inline constexpr double sure_extrapolation = 0.1;

// The rows as a sample.

/// Rows that follow the measure fail Kolmogorov and Smirnov's test on some input so often.
inline constexpr double unfair_by_chance = 0.002;
inline constexpr Index fairness_probes = 2048;
/// The rows plainly contradict an interval that is so many of their own sds away.
inline constexpr double plain_contradiction = 3.3;
/// A model that explains more than all but this share of the sd knows more of the mean than the
/// rows' average does, which a heavy tail misleads.
inline constexpr double least_contradicted_error = 0.3;

// Sets of points.

/// A scenario keeps its sets of up to so many points.
inline constexpr Index most_kept_points = Index{1} << 16U;
/// An optimiser asks about many held values, so the mean is found at no more points than this. They
/// give a probability of 0.01 to about 3%.
inline constexpr Index held_mean_points = Index{1} << 15U;
/// Values that vary by less than this share of their size are constant but for rounding.
inline constexpr double constant_rounding = 8 * epsilon;

/// A fit with more rows than this shares its draws among the questions.
inline constexpr Index most_rows_drawn_afresh = 256;
/// If its held-out error is also above this, in sds, the error of sampling hardly counts, and the
/// bulk of its distribution takes so many times fewer points.
inline constexpr double rough_fit_error = 0.03;
inline constexpr Index rough_fit_thinning = 4;
/// A main effect is a curve for the eye. It has about so many values, and at most so many points
/// for each.
inline constexpr Index main_effect_values = 32;
inline constexpr Index main_effect_points = 4096;
/// In a fit that shares its draws, its changes from the middle take only so many, which give
/// them to about a hundredth of the interactions' sd.
inline constexpr Index main_effect_change_points = 256;

// Held inputs.

/// A law takes a value if, within this share of its quartiles' distance, its density in those units
/// is above the next.
inline constexpr double held_value_slack = 1e-9;
inline constexpr double least_held_density = 1e-60;
/// It is far from the rows if none is within this share of their range, nor `far_spacings`.
inline constexpr double far_held_value = 0.1;

// Outputs that are composed from fits.

/// Their integrals are sums over at most so many points.
inline constexpr Index composed_mean_points = Index{1} << 15U;
/// A mean held-out error counts once it is so many of its own sds.
inline constexpr double significant_bias = 2;
/// A derived output has so many batches of draws. Its mean is found from about so many values of
/// the outputs in all, and from so many at a time.
inline constexpr Index derived_batches = 2;
inline constexpr Index derived_mean_values = Index{1} << 22U;
inline constexpr Index derived_block_values = Index{1} << 21U;
/// The margin of a value that is exactly on its limit, in sds. Any positive number would do.
inline constexpr double margin_on_limit = 0.25;

/// An output that is fitted alone errs with one of so many earlier ones, if their held-out errors
/// have this correlation.
inline constexpr Index error_leaders = 16;
inline constexpr double notable_error_correlation = 0.5;

// Which outputs make a curve.

/// So few outputs cost little more than a curve does, and so few rows cannot show that two are
/// alike.
inline constexpr Index most_separate_outputs = 10;
inline constexpr Index least_curve_rows = 8;
/// A column continues a curve if it has this correlation with one of so many columns before it.
inline constexpr double neighbours_correlation = 0.9;
inline constexpr Index interleaved_curves = 4;
/// An output is alone if it holds this share of a direction, among the components with this sd, in
/// sds of one output.
inline constexpr double lone_leverage = 0.95;
inline constexpr double notable_component = 0.01;
/// The link is chosen on about so many columns, by a kernel that is tuned on so many rows.
inline constexpr Index link_search_columns = 128;
inline constexpr Index link_search_rows = 96;

// A curve's components.

/// What so many leave out is counted as error. One with a smaller sd than the next is rounding.
inline constexpr Index most_components = 48;
inline constexpr double least_component = 1e-8;
/// So many have fits of their own; more, if the shared kernel sees only some of the rows. None does
/// whose sd is below this multiple of the held-out error so far.
inline constexpr Index fitted_components = 6;
inline constexpr Index fitted_components_of_long_table = 24;
inline constexpr double fitted_component_size = 1;
/// The shared kernel learns from so many rows. It is tuned on fewer, and on so many components.
inline constexpr Index shared_kernel_rows = 1024;
inline constexpr Index kernel_search_rows = 200;
inline constexpr Index searched_components = 12;
/// Its search keeps the nugget and the lengthscales within these and their inverses, and takes no
/// step that gains less than this in twice the log likelihood.
inline constexpr double least_shared_nugget = 1e-11;
inline constexpr double longest_shared_lengthscale = 1e3;
inline constexpr double least_likelihood_gain = 0.1;
/// A positive input is skewed if its mean is this far along its range, or less.
inline constexpr double skewed_input_mean = 0.33;
/// The kernel's errors along the curve have so many shapes.
inline constexpr Index error_components = 12;
/// The components' errors never cancel in an output to less than this share of their size.
inline constexpr double least_error_factor = 0.3;

// The questions about a curve.

/// Every output is asked at the same points: so many for its mean function and so many for its
/// draws. A tail with less than the next probability gets draws of its own, and more points too if
/// it holds fewer than the next, which give it to a tenth.
inline constexpr Index shared_mean_points = 4096;
inline constexpr Index shared_draw_points = 512;
inline constexpr double least_shared_tail = 0.02;
inline constexpr double least_shared_tail_points = 128;
inline constexpr Index curve_mean_points = Index{1} << 16U;
/// An index or a main effect has so many times fewer.
inline constexpr Index curve_thinning = 8;
/// A curve remembers so many numbers of its means, and as many of its draws: 64 MiB of each.
inline constexpr Index remembered_numbers = Index{1} << 23U;

}  // namespace bquad::detail::tuning
