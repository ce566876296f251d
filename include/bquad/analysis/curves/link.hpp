#pragma once

// A curve of one sign is often far simpler in a root or the logarithm of its values, and then no
// draw of it changes sign.

#include <bquad/core/types.hpp>
#include <bquad/models/estimate.hpp>
#include <cstdint>
#include <string_view>

namespace bquad::detail {

enum class LinkKind : std::uint8_t { identity, square_root, fourth_root, logarithm };

/// Such as " of the logarithm".
std::string_view link_name(LinkKind kind);

/// From one output's values to numbers with a mean of 0 and an sd of 1, and back.
class Link {
 public:
  /// It is the nearest to `kind` that the values allow. They must vary.
  Link(LinkKind kind, const Vector& values);

  [[nodiscard]] LinkKind kind() const { return kind_; }
  [[nodiscard]] Vector apply(Vector values) const;
  [[nodiscard]] Vector undo(Vector linked) const;

  /// The slope of `undo` where it gives this value.
  [[nodiscard]] double slope_at(double value) const;

  /// All that `undo` can give.
  [[nodiscard]] Interval range() const;

 private:
  LinkKind kind_;
  double sign_ = 1;
  double centre_ = 0;
  double scale_ = 1;
  /// Of a root, so that what was never 0 is not predicted to be.
  double floor_ = 0;
};

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/analysis/curves/link.ipp>
#endif
