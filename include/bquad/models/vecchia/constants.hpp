#pragma once

// The numbers that shape the solver for large tables, with their reasons.

#include <bquad/core/types.hpp>

namespace bquad::detail::vecchia {

// The cells and their neighbourhoods.

/// The tree stops at so many rows, which are quicker to scan than to divide.
inline constexpr Index leaf_rows = 16;
/// With many inputs no box can be ruled out, so a search ends after this many times the rows that
/// it wants.
inline constexpr Index search_patience = 48;
/// A neighbourhood has this many times the rows of its cell.
inline constexpr Index neighbours_per_row = 4;
/// The smallest cells have at most so many rows. Smaller ones would cost no less.
inline constexpr Index least_cell_rows = 32;
/// The rows times the square of a neighbourhood's size stay below this, about a second's work, and
/// the size itself below this.
inline constexpr double most_work = 2e10;
inline constexpr Index most_neighbours = 1280;
/// Cells double while that leaves less than this share of the variance, as so many of them show.
inline constexpr double worthwhile_variance = 0.9;
inline constexpr Index trial_cells = 6;
/// A gain that lasts up to cells of this size is taken to go on.
inline constexpr Index largest_trial_cell = 128;
/// A cell's amplitude is drawn towards the average as if by so many rows, so that it is never 0.
inline constexpr double pooled_rows = 4;
/// The factors are kept if they fill at most so many bytes, and otherwise found again when needed.
inline constexpr double kept_bytes = 256 << 20U;

// The integral.

/// The process that serves as a control variate, and correlates the cells, has so many rows.
inline constexpr Index coarse_rows = 1024;
/// It costs more than the cells do, so it must divide the sampling variance by this much.
inline constexpr double worthwhile_control = 4;
/// Points of the measure at which the errors are examined.
inline constexpr Index error_probes = 2048;
/// Among more cells than this, only one in so many is examined of those that hold so few
/// of the points.
inline constexpr Index most_examined_cells = 256;
inline constexpr Index few_probes = 4;
inline constexpr Index cell_thinning = 4;
/// Part of the tree is weighed by itself once it holds so many of them, which gives its mass to a
/// quarter.
inline constexpr Index probes_per_weight = 16;
/// Each of so many replicates starts with so many points. In all, they may grow to so many for each
/// row, within these limits.
inline constexpr Index replicates = 8;
inline constexpr Index first_points = 1024;
inline constexpr Index points_per_row = 8;
inline constexpr Index fewest_points = Index{1} << 15U;
inline constexpr Index most_points = Index{1} << 20U;
/// But past the fewest, they sum at most so many terms of the kernel, a few seconds' work.
inline constexpr double most_terms = 1e9;
/// They grow until their variance is this share of that from the lack of rows.
inline constexpr double sampling_share = 0.2;
/// Interpolated quantiles are off by about a millionth, so they serve only for a larger sd.
inline constexpr double least_interpolated_sd = 1e-5;

// The hyperparameters.

/// They are refined on so many rows, in neighbourhoods of so many for each input, within these
/// limits.
inline constexpr Index refining_rows = 2048;
inline constexpr Index refining_rows_per_input = 48;
inline constexpr Index fewest_refining_neighbours = 128;
inline constexpr Index most_refining_neighbours = 512;
/// The neighbourhoods are centred where a process on so many rows errs, among so many others.
inline constexpr Index guiding_rows = 256;
inline constexpr Index candidate_centres = 4096;
/// They are chosen again if an input's weight, beside the others', changes by this factor.
inline constexpr double reshaping_factor = 3;
/// The search ends when a step gains less than so many nats a row.
inline constexpr double least_refining_step = 2e-3;
/// Below this nugget, a fit is as close as rounding allows, and a neighbourhood shows nothing new.
inline constexpr double rounding_nugget = 1e-11;
/// Fitted to neighbourhoods, the values must be this many nats likelier a row, which is about as
/// large a share of their error. Otherwise the fit to the whole range stays.
inline constexpr double least_refining_gain = 0.02;

}  // namespace bquad::detail::vecchia
