#pragma once

// Marginals given by the mean and the sd of the input itself.

#include <bquad/measures/distributions.hpp>

namespace bquad {

/// As in `marginal::lognormal(Moments{.mean = 400, .sd = 200})`. The functions that take one throw
/// `std::invalid_argument` if no law of their family has these moments.
struct Moments {
  double mean = 0;
  double sd = 1;
};

namespace marginal {

Marginal uniform(const Moments& moments);
Marginal normal(const Moments& moments);
Marginal gumbel(const Moments& moments);

/// These need a positive mean.
Marginal lognormal(const Moments& moments);
Marginal loguniform(const Moments& moments);
Marginal gamma(const Moments& moments);
Marginal weibull(const Moments& moments);

/// The variance must be less than (mean - lower) (upper - mean).
Marginal beta(const Moments& moments, double lower = 0, double upper = 1);

}  // namespace marginal

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/moments.ipp>
#endif
