#pragma once

// A member's integral: by its process's own means where they apply, and otherwise on Sobol points,
// which cost no evaluation of the user's function.

#include <bquad/ensemble/members/member.hpp>
#include <cstdint>

namespace bquad::detail {

/// `own` says that the measure is the one that the member was made for.
Quadrature integrate_member(const Member& member, const AnyMeasure& measure, bool own,
                            std::uint64_t seed);

/// An unwarped member, as a control variate for one with the same map and this warp.
ControlVariate control_for(const Warp& warp, const Member& unwarped, const Estimate& integral);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/members/member_integral.ipp>
#endif
