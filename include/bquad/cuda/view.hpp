#pragma once

// How a GPU's thread sees an array, and its own part of the work.

#include <bquad/numerics/functions/elementary.hpp>
#include <cstddef>

namespace bquad::detail::gpu {

#ifdef BQUAD_DEVICE_CODE
#define BQUAD_DEVICE_UNROLL(count) BQUAD_PRAGMA(unroll count)
#else
#define BQUAD_DEVICE_UNROLL(count)
#endif

using Count = std::ptrdiff_t;

/// A column-major matrix in the device's memory.
struct View {
  double* data = nullptr;
  Count rows = 0;
  Count cols = 0;
  Count stride = 0;

  BQUAD_SHARED double& operator()(Count row, Count column) const {
    return data[row + column * stride];
  }

  [[nodiscard]] View middle_rows(Count first, Count size) const {
    return {data + first, size, cols, stride};
  }
  [[nodiscard]] View middle_columns(Count first, Count size) const {
    return {data + first * stride, rows, size, stride};
  }
};

/// One of `count` equal parts of a range.
struct Slice {
  Count index;
  Count count;

  [[nodiscard]] BQUAD_SHARED Count begin(Count size) const { return size * index / count; }
  [[nodiscard]] BQUAD_SHARED Count end(Count size) const { return size * (index + 1) / count; }
};

/// With so few inputs, a thread keeps its own point in registers.
inline constexpr Count greatest_fixed_dimension = 6;

/// The number of inputs, or 0 if it is known only at run time.
template <Count fixed>
struct Dimension {};

/// Terms that are worked on together, so that each waits less for its own last step.
inline constexpr Count group = 4;

/// Calls body(i) from `begin` to `end`, in a loop that takes a whole group at a time.
template <class Body>
BQUAD_SHARED void in_groups(Count begin, Count end, Body body) {
  BQUAD_DEVICE_UNROLL(1)
  for (; begin + group <= end; begin += group) {
    BQUAD_DEVICE_UNROLL(group)
    for (Count j = 0; j < group; ++j) {
      body(begin + j);
    }
  }
  BQUAD_DEVICE_UNROLL(1)
  for (; begin < end; ++begin) {
    body(begin);
  }
}

}  // namespace bquad::detail::gpu
