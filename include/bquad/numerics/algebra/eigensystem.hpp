#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

struct Eigensystem {
  Vector values;  // ascending
  Matrix vectors;
};

/// Reads the lower triangle.
Eigensystem symmetric_eigensystem(Matrix a);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/numerics/algebra/eigensystem.ipp>
#endif
