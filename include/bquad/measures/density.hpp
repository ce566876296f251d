#pragma once

#include <bquad/measures/box.hpp>
#include <functional>

namespace bquad {

/// A user's density on a box. It need not be normalised, and needs no sampler.
class Density {
 public:
  Density(std::function<double(const Vector&)> density, const Numbers& lower, const Numbers& upper)
      : density_(std::move(density)), box_(detail::checked_box(lower, upper)) {
    detail::require(static_cast<bool>(density_), "density is empty, but must be a function");
  }

  [[nodiscard]] Index dimension() const { return box_.lower.size(); }
  [[nodiscard]] const Box& support(double /*tail*/) const { return box_; }

  [[nodiscard]] double density(const Vector& x) const {
    detail::require_size("x", x, dimension());
    const bool inside = (x.array() >= box_.lower.array() && x.array() <= box_.upper.array()).all();
    return inside ? density_(x) : 0;
  }

 private:
  std::function<double(const Vector&)> density_;
  Box box_;
};

}  // namespace bquad
