#pragma once

// The default's many searches and solvers each count from 0. These turn their reports into one
// fraction of the whole fit, which only rises, so that the time left can be judged from it.

#include <bquad/ensemble/settings.hpp>

namespace bquad::detail {

/// The share of a fit's time that is spent before its members are given all the rows.
double search_share(Index rows);

/// For searches, whose length is not known: each report closes some of the gap to `end`.
Settings paced_by_reports(Settings settings, double end);

/// For work that runs from `start` to `end` of the whole, and reports in order.
Settings paced_between(Settings settings, double start, double end);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/search/pace.ipp>
#endif
