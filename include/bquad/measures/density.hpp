#pragma once

#include <bquad/core/numbers.hpp>
#include <functional>

namespace bquad {

/// A user's density on a box. It need not be normalised, and needs no sampler.
class Density {
 public:
  Density(std::function<double(const Vector&)> density, const Numbers& lower, const Numbers& upper);

  [[nodiscard]] Index dimension() const { return box_.lower.size(); }
  [[nodiscard]] const Box& support(double /*tail*/) const { return box_; }

  [[nodiscard]] double density(const Vector& x) const;

 private:
  std::function<double(const Vector&)> density_;
  Box box_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/density.ipp>
#endif
