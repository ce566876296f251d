#pragma once

#include <bquad/measures/marginal.hpp>

namespace bquad {

namespace marginal {

/// A normal distribution restricted to [lower, upper], which may lie any distance into a tail.
/// Either bound may be infinite. `mean` and `sd` are those before the restriction. Throws
/// `std::invalid_argument` unless they are finite, the sd is positive, and lower < upper.
Marginal truncated_normal(double mean, double sd, double lower, double upper);

}  // namespace marginal

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/measures/truncated_normal.ipp>
#endif
