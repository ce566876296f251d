#pragma once

// Changes of the values under which the function may be simpler. A function is often a product of
// its inputs' effects, and then its logarithm is a sum.

#include <bquad/ensemble/maps/input_map.hpp>

namespace bquad::detail {

/// Values of the function, with their derivatives in those of the process.
struct Unwarped {
  Vector values;
  Vector slopes;
};

/// Linear, the process is (y - anchor) ratio / scale, where the ratio is the map's. Logarithmic, it
/// is ln(sign y - anchor + gap), for y as it was before it was centred.
struct Warp {
  bool logarithmic = false;
  double anchor = 0;
  double scale = 1;
  double sign = 1;
  double log_gap = 0;
  double centre = 0;

  /// The identity, unless the map has a density ratio. `mapped` has been through the map.
  static Warp linear(const Observations& mapped, const InputMap& map);

  /// What has the logarithm.
  [[nodiscard]] Vector heights(const Observations& data) const;

  /// A standardised value is sign exp(h) plus this.
  [[nodiscard]] double origin() const;

  /// What the process is fitted to.
  [[nodiscard]] Observations apply(Observations mapped, const InputMap& map) const;

  /// `warped` is what `apply` gave, and `h` are the process's values at points with these ratios.
  [[nodiscard]] Unwarped undo(const Vector& h, const Observations& warped,
                              const Vector& ratios) const;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/warp.ipp>
#endif
