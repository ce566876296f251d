#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/measures/box.hpp>
#include <bquad/measures/density.hpp>
#include <bquad/measures/measure.hpp>

namespace bquad {

BQUAD_INLINE Density::Density(std::function<double(const Vector&)> density, const Numbers& lower,
                              const Numbers& upper)
    : density_(std::move(density)), box_(detail::checked_box(lower, upper)) {
  detail::require(static_cast<bool>(density_), "density is empty, but must be a function");
}

BQUAD_INLINE double Density::density(const Vector& x) const {
  detail::require_size("x", x, dimension());
  const Index within = detail::count_where(
      x.size(), [&](Index i) { return x[i] >= box_.lower[i] && x[i] <= box_.upper[i]; });
  return within == x.size() ? density_(x) : 0;
}

}  // namespace bquad
