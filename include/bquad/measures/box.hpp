#pragma once

#include <bquad/core/numbers.hpp>
#include <bquad/measures/independent.hpp>

namespace bquad {
namespace detail {

Box checked_box(const Numbers& lower, const Numbers& upper);

}  // namespace detail

/// The uniform distribution on a box: the integral is an average.
class Uniform : public Independent {
 public:
  Uniform(const Numbers& lower, const Numbers& upper);
};

/// Volume on a box: the integral is a plain one.
class Lebesgue : public Uniform {
 public:
  Lebesgue(const Numbers& lower, const Numbers& upper);

  [[nodiscard]] double mass() const { return volume_; }

 private:
  double volume_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/box.ipp>
#endif
