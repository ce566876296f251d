#pragma once

// The one member that exists only on its own design. It gives the integral over the measure of the
// design, and is weighted by the usual rule. The others predict better, and answer every other
// question.

#include <bquad/ensemble/fitted_model.hpp>
#include <bquad/ensemble/settings.hpp>
#include <optional>

namespace bquad::detail {

/// Whether the user's options leave the choice of model open.
bool allows_lattice(const Settings& settings);

/// In the user's units. Nothing unless they do, and the rows are a lattice.
std::optional<Estimate> integral_by_lattice(const Points& x, const ConstBlock& y,
                                            const AnyMeasure& measure, const Settings& settings);

/// Fits the other members.
using FitOthers = FittedModel (*)(const Points& x, const ConstBlock& y, const AnyMeasure& measure,
                                  const Settings& settings);

/// The others, with the lattice among them if the rows are one.
FittedModel with_any_lattice(FitOthers fit_others, const Points& x, const ConstBlock& y,
                             const AnyMeasure& measure, Settings settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/lattice.ipp>
#endif
