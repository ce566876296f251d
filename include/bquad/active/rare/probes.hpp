#pragma once

// A way of failing can lie behind a kink, and leave no trace in the values nearer the centre. So
// the sphere on which it would matter is probed, whatever the model expects there.

#include <bquad/active/standard_measure.hpp>
#include <cstdint>

namespace bquad::detail {

/// A point far out in each direction in which none of those `taken` has gone as far as a limit that
/// would matter beside this probability. The directions are the axes, and a few between them.
Matrix probing_points(const StandardMeasure& measure, const Matrix& taken, double probability,
                      std::uint64_t seed);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/rare/probes.ipp>
#endif
