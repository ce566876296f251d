#pragma once

#include <bquad/core/shared.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/models/training/search_space.hpp>
#include <vector>

namespace bquad::detail {

/// What any model returns, whatever the types of its kernel and measure.
struct Solution {
  Estimate estimate{};
  Vector weights{};
  AnyKernel kernel{};
  /// The sd of the process, as a multiple of the kernel's.
  double amplitude = 1;
  Closure<Prediction(const Points&)> predict{};
  /// Each value as the others predict it, with noise. Empty after `condition`.
  Prediction leave_one_out{};

  /// The frequencies or inducing points of a low-rank model.
  Matrix basis{};
};

/// Turns an estimate for standardised values under a probability measure into the user's.
void restore_units(Estimate& estimate, double offset, double scale, double mass);

Prediction in_user_units(const Prediction& standard, double offset, double scale);

void restore_units(Solution& solution, const Observations& data, double mass);

void summarise_leave_one_out(FitSummary& fit, const Prediction& held_out, const Vector& y);

/// Undoes `drop_copies`: copies share their weight.
void restore_copies(Solution& solution, const std::vector<Index>& places);

/// With fitted noise, equal values leave nothing to learn the amplitude from.
bool is_constant(const Observations& data);

Solution constant_solution(const AnyKernel& kernel, const Observations& data);

/// With fewer rows, a fit warns that its error bar is a guess.
inline Index advised_rows(Index dimension) { return 4 * (dimension + 1); }

std::vector<Warning> fit_warnings(const Hyperparameters& found, const Observations& data);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/models/solution.ipp>
#endif
