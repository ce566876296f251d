#pragma once

// What each GPU thread does. A task is called with a row and a slice of that row's work, and shares
// nothing with other threads, so its sums round the same way on every run.

#include <bquad/core/split_mix.hpp>
#include <bquad/kernels/formulas.hpp>
#include <cstddef>
#include <cstdint>

#ifndef BQUAD_DEVICE_CODE
#include <bquad/numerics/special.hpp>
#endif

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

/// A radial kernel between the rows of `a` and those of `b`.
struct RadialPairs {
  enum class Form : std::uint8_t { rbf, matern12, matern32, matern52, rational_quadratic };

  Form form = Form::rbf;
  double variance = 1;
  double alpha = 1;
  View inverse_lengthscales{};
  View a{};
  View b{};

  [[nodiscard]] BQUAD_SHARED double lag(Count row, Count column, Count axis) const {
    return (a(row, axis) - b(column, axis)) * inverse_lengthscales(axis, 0);
  }

  /// Calls body(column, the formula's terms) for a range of the rows of `b`.
  template <class Formula, Count fixed, class Body>
  BQUAD_SHARED void for_each(Formula formula, Dimension<fixed> /*dimension*/, Count row,
                             Count begin, Count end, Body body) const {
    std::array<double, fixed> own{};
    std::array<double, fixed> scales{};
    for (Count axis = 0; axis < fixed; ++axis) {
      own[axis] = a(row, axis);
      scales[axis] = inverse_lengthscales(axis, 0);
    }
    in_groups(begin, end, [&](Count column) {
      double r2 = 0;
      for (Count axis = 0; axis < fixed; ++axis) {
        const double scaled = (own[axis] - b(column, axis)) * scales[axis];
        r2 += scaled * scaled;
      }
      body(column, formula(r2, simd::straight_sqrt(r2)));
    });
  }

  /// Here the group shares the loads of this thread's own point.
  template <class Formula, class Body>
  BQUAD_SHARED void for_each(Formula formula, Dimension<0> /*dimension*/, Count row, Count begin,
                             Count end, Body body) const {
    for (Count first = begin; first < end; first += group) {
      std::array<double, group> r2{};
      BQUAD_DEVICE_UNROLL(1)
      for (Count axis = 0; axis < a.cols; ++axis) {
        for (Count j = 0; j < group; ++j) {
          const double scaled = lag(row, std::min(first + j, end - 1), axis);
          r2[j] += scaled * scaled;
        }
      }
      for (Count j = 0; j < group; ++j) {
        if (first + j < end) {
          body(first + j, formula(r2[j], simd::straight_sqrt(r2[j])));
        }
      }
    }
  }
};

/// out = K(a, b)
struct FillTile {
  RadialPairs pairs;
  View out;

  template <class Formula>
  BQUAD_SHARED void operator()(Count row, Slice slice, Formula formula) const {
    pairs.for_each(formula, Dimension<0>(), row, slice.begin(out.cols), slice.end(out.cols),
                   [&](Count column, const ProfileValue<double>& terms) {
                     out(row, column) = pairs.variance * terms.value;
                   });
  }
};

/// Each slice's share of K(a, b) weights.
struct SumKernel {
  RadialPairs pairs;
  View weights;
  View shares;

  template <class Formula, Count fixed>
  BQUAD_SHARED void operator()(Count row, Slice slice, Formula formula,
                               Dimension<fixed> dimension) const {
    double total = 0;
    pairs.for_each(formula, dimension, row, slice.begin(weights.rows), slice.end(weights.rows),
                   [&](Count column, const ProfileValue<double>& terms) {
                     total += weights(column, 0) * terms.value;
                   });
    shares(row, slice.index) = pairs.variance * total;
  }
};

/// Each slice's share of the sums that give the gradient of sum(W * K(a, a)): a block of rows for
/// the value, one for each axis, and one for the shape. W is given by its lower triangle, and is
/// used up.
struct SumGradient {
  RadialPairs pairs;
  View weights;
  View shares;

  template <class Formula>
  BQUAD_SHARED void operator()(Count row, Slice slice, Formula formula) const {
    const Count size = weights.rows;
    const Count begin = slice.begin(size);
    const Count end = std::min(slice.end(size), row + 1);
    double value = 0;
    double shape = 0;
    pairs.for_each(formula, Dimension<0>(), row, begin, end,
                   [&](Count column, const ProfileValue<double>& terms) {
                     const double weight = (column == row ? 1 : 2) * weights(row, column);
                     value += weight * terms.value;
                     shape += weight * terms.shape_slope;
                     weights(row, column) = weight * terms.slope;
                   });
    shares(row, slice.index) = value;
    shares((1 + pairs.a.cols) * size + row, slice.index) = shape;
    for (Count axis = 0; axis < pairs.a.cols; ++axis) {
      double total = 0;
      for (Count column = begin; column < end; ++column) {
        const double lag = pairs.lag(row, column, axis);
        total += weights(row, column) * lag * lag;
      }
      shares((1 + axis) * size + row, slice.index) = total;
    }
  }
};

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
