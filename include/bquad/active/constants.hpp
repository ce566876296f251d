#pragma once

// The numbers that shape a planner's points and its stopping, with their reasons. They were set on
// the accuracy benchmark's permuted and rotated limits; docs/accuracy.md reports on others.

#include <bquad/core/types.hpp>

namespace bquad::detail::planning {

/// The most points that a search may be asked for. Its model could not use more at one time.
inline constexpr Index most_batch = 2048;
/// Each finite limit has a model of its own, which is evaluated at the nodes of all.
inline constexpr Index most_limits = 64;
/// A review, or a refit of each model, follows once the runs have grown by one part in so many.
inline constexpr Index review_growth = 16;
inline constexpr Index integral_refit_growth = 4;
inline constexpr Index limit_refit_growth = 5;
/// A run for a probability asks for one point for each so many that it has.
inline constexpr Index limit_batch_growth = 24;
/// The estimate before a stop lies within so many tolerances, and its half-width within so many.
inline constexpr double agreement = 2;
inline constexpr double nearly_narrow = 10;

// The standard coordinates.

/// A measure with no density is stood for by so many draws, and a frame rests on so many.
inline constexpr Index drawn_atoms = Index{1} << 17U;
inline constexpr Index points_for_moments = 4096;
/// A density with no normalising constant is summed over replicates of so many points.
inline constexpr Index normalising_points = 32768;
/// In sds. Farther out, a simulator is likelier to break than a first design is to gain.
inline constexpr double farthest_first_score = 5;
/// Rounds of expectation and maximisation. A mixture need only be near enough to sample from.
inline constexpr int mixture_rounds = 7;

// The local process.

/// The variance of its constant, over the sum of the others, leaves the level all but free.
inline constexpr double constant_variance = 4;
/// This share of the diagonal keeps the factorisation clear of rounding.
inline constexpr double jitter = 2e-13;
/// The prior sds of the lengthscales' logarithms, about their mean and of it.
inline constexpr double sd_between_axes = 0.7;
inline constexpr double sd_of_mean_length = 1.5;
/// A curvature that all inputs share is this many times the size of one input's own.
inline constexpr double shared_curvature = 10;
/// In nats: a gain that is not worth a step, and one that is evidence.
inline constexpr double negligible_gain = 0.2;
inline constexpr double clear_gain = 3;

// The model of a margin.

/// It works in units of so many sds, which suit a limit that lies far out.
inline constexpr double limit_unit = 2;
/// More rows would make each step slow, so those nearest the limit are kept.
inline constexpr Index most_limit_rows = 400;
/// Past so many sds beyond a typical point, a value has a fitted noise that grows with the
/// distance.
inline constexpr double trusted_reach = 3;
/// The optimiser's steps in a refit, and in an update from the last refit.
inline constexpr Index refit_steps = 30;
inline constexpr Index update_steps = 5;
/// A new value so many sds from what the last refit expects may call for another kind of model.
inline constexpr double surprise = 6;
/// In typical margins: an error that is no surprise, and where asinh turns to a logarithm.
inline constexpr double negligible_margin = 1e-3;
inline constexpr double asinh_knee = 0.3;
/// A kernel smoother than Matern 3/2 must gain so many nats for each row. At a kink it gains about
/// 0.3.
inline constexpr double smoothness_charge = 0.5;
/// Learned directions must gain so many nats for each input, since they were fitted to the rows.
/// They are sharpened so many times, from differences over a step far below any lengthscale.
inline constexpr double direction_charge = 2;
inline constexpr int direction_rounds = 3;
inline constexpr double gradient_step = 0.02;
/// The model chose the points to which it is fitted, which flatters its sd by about this factor.
inline constexpr double caution = 1.5;
/// Few runs can pass a kink for a smooth bend, so an interval's variance doubles at so many.
inline constexpr double few_runs = 40;
/// One point in so many is chosen with a far larger factor, to find a region ruled out too soon.
inline constexpr Index distrust_period = 3;
inline constexpr double distrust = 5;

// Sampling an event.

/// Each level of the approach keeps this share of its nodes, by the margin less so many sds.
inline constexpr Index level_nodes = 4096;
inline constexpr double kept_share = 0.1;
inline constexpr double hope = 2;
/// So many levels reach a probability of 1e-12, and so many parts follow as many ways of failing.
inline constexpr int most_levels = 12;
inline constexpr Index mixture_parts = 8;
/// With so many inputs, a round Gaussian takes half of the mixture.
inline constexpr double inputs_for_round_part = 50;
/// However sure the model is, this share of the nodes stays in doubt, to choose from.
inline constexpr double blurred_share = 0.01;
/// The nodes that guide the choice of points, and those of them that are weighed as candidates.
inline constexpr Index guiding_nodes = 8192;
inline constexpr Index candidates = 256;
/// An estimate's nodes: so many sets, which are small if the model's doubt dwarfs their scatter.
inline constexpr Index replicates = 8;
inline constexpr Index small_replicate = 2048;
inline constexpr Index large_replicate = 16384;
/// The ratio of the two laws' 95% intervals, for so few sets.
inline constexpr double student_over_normal = 1.21;
/// Its interval comes from so many draws of the model, at so many nodes whose side is in doubt.
inline constexpr Index draws = 600;
inline constexpr Index drawn_nodes = 384;

/// An interval that reaches this factor from the probability is a reason to warn.
inline constexpr double unsettled_factor = 1.5;

// Probes.

/// They wait until the doubt is this share of the probability, since their radius follows from it.
inline constexpr double rough_error = 0.2;
/// Another way of failing, or the values' scatter, matters if it adds this share.
inline constexpr double share_that_matters = 0.2;
/// A probe goes this much farther than it must, so that it stands while the probability settles.
inline constexpr double overshoot = 1.15;
/// A run within so many sds of the centre stands for it.
inline constexpr double central_radius = 0.3;
/// So many pairs of opposite corners pass every flat limit in as many inputs, and 99 in 100 in
/// more.
inline constexpr Index corner_pairs = 8;
/// A run is a surprise if it was expected this share of a typical margin on the other side.
inline constexpr double plain_margin = 0.1;
/// So is one that lies this share farther from the limit than this multiple of what was expected.
inline constexpr double steep_margin = 0.5;
inline constexpr double steep_ratio = 3;
/// So many directions about it are tried. A probe this much farther out than a flat limit crosses
/// it from up to 40 degrees aside.
inline constexpr Index tried_normals = 64;
inline constexpr double tracing_overshoot = 1.3;
/// In sds. The quantiles of a marginal end a little beyond 8.
inline constexpr double farthest_limit = 6;
/// A run stands for a probe only within 26 degrees of it.
inline constexpr double aligned_cosine = 0.9;
/// With so little doubt left, every other run probes a further direction.
inline constexpr double fine_error = 0.01;

}  // namespace bquad::detail::planning
