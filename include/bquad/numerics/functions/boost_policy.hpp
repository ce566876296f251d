#pragma once

#include <boost/math/policies/policy.hpp>

namespace bquad::detail {

namespace policies = boost::math::policies;

/// Boost in plain double precision, which is several times faster. Infinite densities and
/// quantiles are values, not errors. The rest are Boost's defaults, which a host's macros may
/// change.
using BoostPolicy =
    policies::policy<policies::promote_double<false>,
                     policies::overflow_error<policies::ignore_error>,
                     policies::underflow_error<policies::ignore_error>,
                     policies::denorm_error<policies::ignore_error>,
                     policies::domain_error<policies::throw_on_error>,
                     policies::pole_error<policies::throw_on_error>,
                     policies::evaluation_error<policies::throw_on_error>,
                     policies::rounding_error<policies::throw_on_error>, policies::digits10<0>>;

}  // namespace bquad::detail
