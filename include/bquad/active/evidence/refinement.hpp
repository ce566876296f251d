#pragma once

#include <bquad/active/evidence/peak.hpp>
#include <cstdint>

namespace bquad::detail {

/// The points that most lower the variance of a peak's heights, where its mass is or may be.
Matrix refining_points(const Peak& peak, const Survey& survey, const Matrix& pending, Index count,
                       std::uint64_t seed);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/active/evidence/refinement.ipp>
#endif
