#pragma once

// The tasks that evaluate a kernel. tasks.hpp says what a task is.

#include <bquad/cuda/view.hpp>
#include <bquad/kernels/formulas.hpp>
#include <cstdint>

namespace bquad::detail::gpu {

/// A product over the axes, of a formula that each blends with a constant.
template <class Formula>
struct Anova {
  Formula formula;
};

/// A kernel between the rows of `a` and those of `b`.
struct KernelPairs {
  enum class Form : std::uint8_t { rbf, matern12, matern32, matern52, rational_quadratic };

  Form form = Form::rbf;
  bool is_anova = false;
  double variance = 1;
  double alpha = 1;
  View axes{};  // for each, its inverse lengthscale, and then any `AnovaBlend`
  View a{};
  View b{};

  [[nodiscard]] BQUAD_SHARED double lag(Count row, Count column, Count axis) const {
    return (a(row, axis) - b(column, axis)) * axes(axis, 0);
  }

  template <class Formula>
  [[nodiscard]] BQUAD_SHARED std::array<double, 3> factor(Anova<Formula> anova, Count row,
                                                          Count column, Count axis) const {
    return AnovaBlend{axes(axis, 1), axes(axis, 2)}(
        along_axis(anova.formula, a(row, axis) - b(column, axis), axes(axis, 0)));
  }

  /// Calls body(column, the formula's terms) for a range of the rows of `b`.
  template <class Formula, Count fixed, class Body>
  BQUAD_SHARED void for_each(Formula formula, Dimension<fixed> /*dimension*/, Count row,
                             Count begin, Count end, Body body) const {
    std::array<double, fixed> own{};
    std::array<double, fixed> scales{};
    for (Count axis = 0; axis < fixed; ++axis) {
      own[axis] = a(row, axis);
      scales[axis] = axes(axis, 0);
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

  template <class Formula, class Body>
  BQUAD_SHARED void for_each(Formula formula, Dimension<0> /*dimension*/, Count row, Count begin,
                             Count end, Body body) const {
    fold_axes(
        begin, end, 0,
        [&](double r2, Count column, Count axis) {
          const double scaled = lag(row, column, axis);
          return r2 + scaled * scaled;
        },
        [&](Count column, double r2) { body(column, formula(r2, simd::straight_sqrt(r2))); });
  }

  /// The value serves as the slope too, since each derivative is a multiple of it.
  template <class Formula, class Body>
  BQUAD_SHARED void for_each(Anova<Formula> anova, Dimension<0> /*dimension*/, Count row,
                             Count begin, Count end, Body body) const {
    fold_axes(
        begin, end, 1,
        [&](double product, Count column, Count axis) {
          return product * factor(anova, row, column, axis)[0];
        },
        [&](Count column, double product) {
          body(column, ProfileValue<double>{product, product});
        });
  }

  /// A group of columns at a time, which shares the loads of this thread's own point.
  template <class Step, class Finish>
  BQUAD_SHARED void fold_axes(Count begin, Count end, double start, Step step,
                              Finish finish) const {
    for (Count first = begin; first < end; first += group) {
      std::array<double, group> folds{};
      for (double& fold : folds) {
        fold = start;
      }
      BQUAD_DEVICE_UNROLL(1)
      for (Count axis = 0; axis < a.cols; ++axis) {
        BQUAD_DEVICE_UNROLL(group)
        for (Count j = 0; j < group; ++j) {
          folds[j] = step(folds[j], std::min(first + j, end - 1), axis);
        }
      }
      BQUAD_DEVICE_UNROLL(group)
      for (Count j = 0; j < group; ++j) {
        if (first + j < end) {
          finish(first + j, folds[j]);
        }
      }
    }
  }
};

/// out = K(a, b)
struct FillTile {
  KernelPairs pairs;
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
  KernelPairs pairs;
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
/// the value, one for each lengthscale, and one for the shape or for each effect. W is given by its
/// lower triangle, and is used up.
struct SumGradient {
  KernelPairs pairs;
  View weights;
  View shares;
  Count first_row = 0;  // of this launch

  template <class Formula>
  BQUAD_SHARED void operator()(Count row, Slice slice, Formula formula) const {
    row += first_row;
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
      sum_on_axis(formula, row, slice, end, axis);
    }
  }

  template <class Formula>
  BQUAD_SHARED void sum_on_axis(Formula /*formula*/, Count row, Slice slice, Count end,
                                Count axis) const {
    double total = 0;
    for (Count column = slice.begin(weights.rows); column < end; ++column) {
      const double lag = pairs.lag(row, column, axis);
      total += weights(row, column) * lag * lag;
    }
    shares((1 + axis) * weights.rows + row, slice.index) = total * pairs.axes(axis, 0);
  }

  template <class Formula>
  BQUAD_SHARED void sum_on_axis(Anova<Formula> anova, Count row, Slice slice, Count end,
                                Count axis) const {
    double length = 0;
    double effect = 0;
    for (Count column = slice.begin(weights.rows); column < end; ++column) {
      const std::array<double, 3> factor = pairs.factor(anova, row, column, axis);
      const double others = weights(row, column) / factor[0];  // which is at least its level
      length += others * factor[1];
      effect += others * factor[2];
    }
    shares((1 + axis) * weights.rows + row, slice.index) = length;
    shares((1 + pairs.a.cols + axis) * weights.rows + row, slice.index) = effect;
  }
};

}  // namespace bquad::detail::gpu
