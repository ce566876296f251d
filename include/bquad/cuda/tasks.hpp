#pragma once

// What each GPU thread does. A task is called with a row and a slice of that row's work, and shares
// nothing with other threads, so its sums round the same way on every run.

#include <bquad/kernels/formulas.hpp>
#include <cstddef>
#include <cstdint>

namespace bquad::detail::gpu {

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
  template <class Body>
  BQUAD_SHARED void for_each(Count row, Count begin, Count end, Body body) const {
    switch (form) {
      case Form::rbf:
        return sweep(RbfFormula(), row, begin, end, body);
      case Form::matern12:
        return sweep(MaternFormula<1>(), row, begin, end, body);
      case Form::matern32:
        return sweep(MaternFormula<3>(), row, begin, end, body);
      case Form::matern52:
        return sweep(MaternFormula<5>(), row, begin, end, body);
      case Form::rational_quadratic:
        return sweep(RationalQuadraticFormula{alpha}, row, begin, end, body);
    }
  }

  template <class Formula, class Body>
  BQUAD_SHARED void sweep(Formula formula, Count row, Count begin, Count end, Body& body) const {
    constexpr Count group = 4;  // which share the loads of this thread's own point
    for (Count first = begin; first < end; first += group) {
      std::array<double, group> r2{};
      for (Count axis = 0; axis < a.cols; ++axis) {
        for (Count j = 0; j < group; ++j) {
          const double scaled = lag(row, std::min(first + j, end - 1), axis);
          r2[j] += scaled * scaled;
        }
      }
      for (Count j = 0; j < group; ++j) {
        if (first + j < end) {
          body(first + j, formula(r2[j], std::sqrt(r2[j])));
        }
      }
    }
  }
};

/// out = K(a, b)
struct FillTile {
  RadialPairs pairs;
  View out;

  BQUAD_SHARED void operator()(Count row, Slice slice) const {
    pairs.for_each(row, slice.begin(out.cols), slice.end(out.cols),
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

  BQUAD_SHARED void operator()(Count row, Slice slice) const {
    double total = 0;
    pairs.for_each(row, slice.begin(weights.rows), slice.end(weights.rows),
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

  BQUAD_SHARED void operator()(Count row, Slice slice) const {
    const Count size = weights.rows;
    const Count begin = slice.begin(size);
    const Count end = std::min(slice.end(size), row + 1);
    double value = 0;
    double shape = 0;
    pairs.for_each(row, begin, end, [&](Count column, const ProfileValue<double>& terms) {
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

/// The phases of points at frequencies, which are in turns and one in each column.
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

  BQUAD_SHARED void operator()(Count row, Slice slice) const {
    double total = 0;
    for (Count r = slice.begin(offsets.rows), end = slice.end(offsets.rows); r < end; ++r) {
      total += amplitudes(r, 0) * simd::cos_turns(phases(row, r, offsets(r, 0)));
    }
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
