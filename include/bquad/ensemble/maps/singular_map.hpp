#pragma once

// A root, a reciprocal or a logarithm has a singularity at or beyond one end of its input's range,
// where polynomials converge slowly. In the logarithm of the distance from there, they converge
// fast.

#include <bquad/ensemble/maps/input_map.hpp>
#include <bquad/models/trends/polynomial_trend.hpp>

namespace bquad::detail {

/// Follows `map` with that logarithm, for each uniform input where it lets the polynomial's terms
/// fit clearly better. Null if there is none. `data` are the rows that the polynomial was found on.
SharedMap singular_map(const InputMap& map, const PolynomialTrend& polynomial,
                       const Observations& data);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/maps/singular_map.ipp>
#endif
