#pragma once

#include <bquad/core/types.hpp>

namespace bquad::detail {

#ifdef BQUAD_COMPILED
template <>
bool BuildBquadWithTheSameMarchAndEigenFlags<>::check() {
  return true;
}
#endif

}  // namespace bquad::detail
