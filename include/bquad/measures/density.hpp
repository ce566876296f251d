#pragma once

#include <bquad/core/numbers.hpp>
#include <functional>

namespace bquad {

/// Your own density on a box. It need not be normalised, and needs no sampler: the integral is the
/// average of the function, weighted by the density.
class Density {
 public:
  /// Takes its bounds as `Uniform` does. Keep the box tight, since a peak far narrower than it can
  /// be missed. Throws `std::invalid_argument` for bad bounds or an empty function; so does any
  /// later call that finds the density negative or not finite.
  Density(std::function<double(const Vector&)> density, const Numbers& lower, const Numbers& upper);

  [[nodiscard]] Index dimension() const { return box_.lower.size(); }

  /// The whole box.
  [[nodiscard]] const Box& support(double /*tail*/) const { return box_; }

  /// Your function's value, not normalised; 0 outside the box.
  [[nodiscard]] double density(const Vector& x) const;

 private:
  std::function<double(const Vector&)> density_;
  Box box_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/density.ipp>
#endif
