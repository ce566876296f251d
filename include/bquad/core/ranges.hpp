#pragma once

#include <algorithm>
#include <bquad/core/types.hpp>

namespace bquad::detail {

/// Calls body(first, size) for consecutive ranges of at most `block` that cover [begin, end).
template <class Body>
void for_each_range(Index begin, Index end, Index block, Body body) {
  for (Index first = begin; first < end; first += block) {
    body(first, std::min(block, end - first));
  }
}

}  // namespace bquad::detail
