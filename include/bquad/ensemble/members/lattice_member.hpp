#pragma once

// The one member that exists only on its own design. It gives the integral over the measure of the
// design; the others predict better, and answer every other question.

#include <bquad/ensemble/settings.hpp>
#include <bquad/measures/any_measure.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/models/observations.hpp>
#include <memory>

namespace bquad::detail {

struct LatticeMember {
  Matrix x;
  Vector y;
  /// In the user's units.
  Estimate integral;

  /// Past the exact solver's size, the others are fitted only when they are needed.
  [[nodiscard]] bool stands_alone() const;
};

/// Whether the user's options leave the choice of model open.
bool allows_lattice(const Settings& settings);

/// Null unless they do, and the rows are a lattice.
std::shared_ptr<const LatticeMember> fit_lattice_member(const Points& x, const ConstBlock& y,
                                                        const AnyMeasure& measure,
                                                        const Settings& settings);

/// The weights of the others together, and of the lattice.
Vector lattice_weights(const Estimate& others, const Estimate& lattice);

/// The mixture of the two, with the others' fit and warnings.
Estimate with_lattice(const Estimate& others, const Estimate& lattice);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/lattice_member.ipp>
#endif
