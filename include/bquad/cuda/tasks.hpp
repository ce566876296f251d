#pragma once

// What each GPU thread does. A task is called with a row and a slice of that row's work, and shares
// nothing with other threads, so its sums round the same way on every run.

#include <bquad/core/split_mix.hpp>
#include <bquad/cuda/kernel_tasks.hpp>
#include <cstdint>

#ifndef BQUAD_DEVICE_CODE
#include <bquad/numerics/functions/special.hpp>
#endif

namespace bquad::detail::gpu {

/// The phases of points at frequencies, which are in turns and one in each column, with no gaps.
struct Phases {
  View x;
  View turns;

  BQUAD_SHARED double operator()(Count row, Count frequency, double start) const {
    for (Count axis = 0; axis < x.cols; ++axis) {
      start += x(row, axis) * turns(axis, frequency);
    }
    return start;
  }
};

/// out = diag(scales) [cos, sin]
struct FillFeatures {
  Phases phases;
  View scales;
  View out;

  BQUAD_SHARED void operator()(Count row, Slice slice) const {
    const Count count = phases.turns.cols;
    for (Count r = slice.begin(count), end = slice.end(count); r < end; ++r) {
      const auto wave = simd::sincos_turns(phases(row, r, 0));
      out(row, r) = scales(row, 0) * wave.cos;
      out(row, count + r) = scales(row, 0) * wave.sin;
    }
  }
};

/// Each slice's share of a sum of cosines.
struct SumCosines {
  Phases phases;
  View amplitudes;
  View offsets;
  View shares;

  template <Count fixed>
  BQUAD_SHARED void operator()(Count row, Slice slice, Dimension<fixed> /*dimension*/) const {
    std::array<double, greatest_fixed_dimension> own{};
    for (Count axis = 0; axis != fixed; ++axis) {
      own[axis] = phases.x(row, axis);
    }
    double total = 0;
    in_groups(slice.begin(offsets.rows), slice.end(offsets.rows), [&](Count r) {
      double phase = fixed == 0 ? phases(row, r, offsets(r, 0)) : offsets(r, 0);
      for (Count axis = 0; axis != fixed; ++axis) {
        phase += own[axis] * phases.turns.data[r * fixed + axis];
      }
      total += amplitudes(r, 0) * simd::cos_turns(phase);
    });
    shares(row, slice.index) = total;
  }
};

/// The points of `RandomSets` that the CPU would draw, from the row `first`, and then their weight.
struct DrawPoints {
  View law;  // the factor, then the centre, then whether each input is normal
  std::uint64_t state;
  Count first;
  double weight;
  View out;

  BQUAD_SHARED static double normal_at(double level) {
#ifdef BQUAD_DEVICE_CODE
    return normcdfinv(level);
#else
    return normal_quantile(level);
#endif
  }

  BQUAD_SHARED void operator()(Count row, Slice /*slice*/) const {
    const Count dimension = law.rows;
    for (Count axis = 0; axis < dimension; ++axis) {
      const auto place = static_cast<std::uint64_t>((first + row) * dimension + axis + 1);
      const double level = as_uniform(split_mix(state + place * split_mix_increment));
      out(row, axis) = law(axis, dimension + 1) > 0 ? normal_at(level) : level - 0.5;
    }
    for (Count axis = dimension - 1; axis >= 0; --axis) {  // the factor is lower triangular
      double offset = 0;
      for (Count other = 0; other <= axis; ++other) {
        offset += law(axis, other) * out(row, other);
      }
      out(row, axis) = law(axis, dimension) + offset;
    }
    out(row, dimension) = weight;
  }
};

/// Each slice's share of the squared norms of the rows.
struct SumSquares {
  View values;
  View shares;

  BQUAD_SHARED void operator()(Count row, Slice slice) const {
    double total = 0;
    in_groups(slice.begin(values.cols), slice.end(values.cols),
              [&](Count column) { total += values(row, column) * values(row, column); });
    shares(row, slice.index) = total;
  }
};

/// Adds each row of `shares` to that of `totals`.
struct AddShares {
  View shares;
  View totals;

  BQUAD_SHARED void operator()(Count row, Slice /*slice*/) const {
    double total = totals(row, 0);
    for (Count column = 0; column < shares.cols; ++column) {
      total += shares(row, column);
    }
    totals(row, 0) = total;
  }
};

/// signal *= filter, for complex numbers held one in each column.
struct MultiplySpectra {
  View signal;
  View filter;

  BQUAD_SHARED void operator()(Count i, Slice /*slice*/) const {
    const double real = signal(0, i);
    signal(0, i) = real * filter(0, i) - signal(1, i) * filter(1, i);
    signal(1, i) = real * filter(1, i) + signal(1, i) * filter(0, i);
  }
};

/// Queues a thread for each slice of each row. Only launch.cu, which defines it, needs nvcc.
template <class Task>
void launch(const Task& task, Count rows, Count slices);

}  // namespace bquad::detail::gpu
