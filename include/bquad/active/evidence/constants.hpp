#pragma once

// The numbers that shape the search for the evidence, with their reasons. They were set on the
// accuracy benchmark's own and varied posteriors. Distances are in sds of the prior.

#include <array>
#include <bquad/core/types.hpp>

namespace bquad::detail::evidence {

/// Other peaks are sought first, since refining a peak is wasted if a higher one turns up. That
/// takes between these shares of the rows, and a climb that is under way may overrun by the third.
inline constexpr double least_seeking_share = 0.4;
inline constexpr double most_seeking_share = 0.6;
inline constexpr double overrun_share = 0.12;
/// Seeking resumes once the peaks' `needs` are below this, or this multiple of the unfound mass.
inline constexpr double known_well = 0.005;
inline constexpr double seeking_worth = 2;
/// While its ln Z moves by more than this, a lone peak may be one stretch of a ridge.
inline constexpr double settled_drift = 0.1;
/// Noise with this sd makes climbs long and refining dear.
inline constexpr double much_noise = 0.4;
/// A climb stops a little short of the top, so only a row this far above every summit is news.
inline constexpr double well_above = 5;
/// A step is judged by the mean and this many sds. With less, a climb stalls in a curved valley.
inline constexpr double climb_optimism = 1.5;
/// A long step up widens a climb's region, and a fall on each axis about halves it.
inline constexpr double climb_growth = 1.15;
inline constexpr double climb_shrinkage = 0.45;
inline constexpr double climb_reshaping = 0.4;
/// A row this many times as deep as those before it is beyond a cliff.
inline constexpr double cliff = 100;
/// In a climb's own steps: how near a higher row must be to join it, how far a row still tells, and
/// the span of the differences that give its curvature.
inline constexpr double joining_radius = 0.22;
inline constexpr double farthest_radius = 8;
inline constexpr double curvature_step = 0.25;
/// The first step is sized in at most so many rounds, and a climb ends when it can rise by less.
inline constexpr int sizing_rounds = 8;
inline constexpr double least_rise = 0.1;
/// Far below the top, what a process takes for more noise than this is its own misfit.
inline constexpr double greatest_noise = 3;
/// A step is sought in so many rounds of so many tries, each about the best few of the last.
inline constexpr int step_rounds = 7;
inline constexpr Index step_tries = 48;
inline constexpr Index kept_tries = 6;

/// A log-likelihood below the first stands for zero, and so does one that is repeated this deep.
inline constexpr double beyond_any_likelihood = -1e30;
inline constexpr double sentinel_depth = 50;
/// A row whose depth over its squared radius is within this of a Gaussian's 1/2 is on that peak.
inline constexpr double fall_tolerance = 0.06;
/// More leads than this could not be climbed before the peaks are next modelled.
inline constexpr std::size_t most_leads = 16;

/// Rows closer than the first are taken to share a slope. Up to the second, a run between tells.
inline constexpr double same_slope = 0.26;
inline constexpr double probed_gap = 0.75;
/// A row this much lower than two others parts them. It is well beyond any usable noise.
inline constexpr double valley_depth = 5;
/// A scan has seven points this far apart, so it spans 87% of the prior.
inline constexpr double scan_spacing = 0.5;
/// There are no scans unless some rows are this deep for each axis. Heavy tails lead climbs from
/// anywhere, and rows along their crests would only bias the surface.
inline constexpr double scanned_depth = 12;
/// With fewer rows than this times d + 2 for each hump, a search has had no time to run dry.
inline constexpr Index rows_for_hump = 8;

inline constexpr Index most_peaks = 24;
/// A peak's process sees at most so many rows, since each refit costs their cube.
inline constexpr Index most_peak_rows = 448;
/// A peak with less than exp(-this) of the mass is left out.
inline constexpr double negligible_log_share = 12;
/// The two halves of a Gaussian are 1.9 of their joint sds apart, and its tail beyond 3 sds is 3.2.
inline constexpr double peaks_apart = 3.3;
/// The optimiser's steps from a fresh start, and from the last fit.
inline constexpr Index full_steps = 15;
inline constexpr Index further_steps = 3;
/// With no correlation above this, the principal axes are arbitrary, and are not tried.
inline constexpr double least_correlation = 0.3;
/// A tilt must raise the log-likelihood by this for each row. A funnel's gains five times as much,
/// and one that gains less only excuses a poor fit.
inline constexpr double tilt_cost = 0.2;
/// So must a turn to the principal axes. Under noise, one that gains less cuts a valley short.
inline constexpr double turn_cost = 0.1;
/// The tilt's gradient is found by differences over this step.
inline constexpr double tilt_step = 1e-4;
/// The share of a peak that the sample does not reach, as an sd: down a tilted one's neck, or at
/// the far ends of a bent one.
inline constexpr double neck_error = 0.04;
inline constexpr double bend_error = 0.005;
/// A depth of this times d + 4, with the next sd, stands in for a greater one.
inline constexpr double censored_depth = 3;
inline constexpr double censored_sd = 3;
/// A surface has lost its peak if its sd, at so many points of the mass, averages more than this.
inline constexpr Index lost_probes = 64;
inline constexpr double lost_sd = 2;
/// A centre that is still so many sds from the rows' hull after so many steps is outside it.
inline constexpr double hull_margin = 0.05;
inline constexpr int hull_steps = 500;

/// The size of an importance sample that guides the search, and the replicates of a final one.
inline constexpr Index guiding_sample = 2048;
inline constexpr Index mass_replicates = 8;
/// Samples blend these powers of the posterior: a low one reaches a valley's tails, and a high one
/// a funnel's neck.
inline constexpr std::array blended_powers{0.5, 0.75, 1.3};
/// Divergences from a Gaussian above which a peak's mixture has so few parts, and many.
inline constexpr Index few_parts = 4;
inline constexpr double nearly_gaussian = 0.1;
inline constexpr double far_from_gaussian = 0.5;
/// Refining points are chosen from so many, whose covariance costs their square.
inline constexpr Index refining_pool = 320;
/// The peaks are refitted once their rows have grown by one part in so many. While their `needs`
/// are above the next, they may be following a ridge, and each refit sees only a little farther.
inline constexpr Index refit_growth = 8;
inline constexpr double rough_needs = 0.05;
inline constexpr Index rough_haste = 6;
/// One point in so many goes to a frontier, if there is one.
inline constexpr Index frontier_period = 2;
/// A frontier is where a rise of `hidden_rise` sds would add mass, or of this many down a funnel's
/// neck. Past the next sd, most runs would fall into the void.
inline constexpr double neck_rise = 3;
inline constexpr double frontier_sd = 4;

/// A peak's error is found on so many points of this power of the posterior, which leans to the
/// tails, where least is known.
inline constexpr Index error_sample = 640;
inline constexpr double error_power = 0.7;
/// Mass may hide at so many sds above the mean, each of at most this size.
inline constexpr double hidden_rise = 1.5;
inline constexpr double greatest_hidden_sd = 2.5;
/// The rows end where the sd passes this. Ridges that ended at their full height lacked about the
/// next in ln Z.
inline constexpr double unsure_sd = 0.3;
inline constexpr double cut_weight = 0.5;
/// A row that moves ln Z by more than this only pins a wall, such as that of a funnel's neck.
inline constexpr double greatest_move = 0.1;
/// An error of sampling in ln Z that is not worth more points.
inline constexpr double negligible_sd = 1e-4;

/// Where ln Z still rises by more than its sampling noise, what is to come is of the same order.
inline constexpr double drift_noise = 0.02;
inline constexpr double drift_weight = 0.6;
/// A peak that is not found may be heavier than the average of those that are.
inline constexpr double unfound_weight = 1.5;
/// A warning follows if this share of the mass is in doubt, or an sd passes one of these.
inline constexpr double share_that_matters = 0.1;
inline constexpr double settled_error = 0.5;
inline constexpr double settled_upward_error = 0.25;

}  // namespace bquad::detail::evidence
