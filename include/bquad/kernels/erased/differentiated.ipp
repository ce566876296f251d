#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/hints.hpp>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

template <class RadialKernel, class Product, class Anova>
void recognise(const AnyKernel& kernel, int twice_nu, Differentiated::Form& form) {
  const bool radial = kernel.as<RadialKernel>() != nullptr;
  if (radial || kernel.as<Product>() != nullptr || kernel.as<Anova>() != nullptr) {
    form.twice_nu = twice_nu;
    form.radial = radial;
  }
}

inline Differentiated::Form form_of(const AnyKernel& whole) {
  const auto* unordered = whole.as<Unordered>();
  const AnyKernel& kernel = unordered != nullptr ? unordered->within() : whole;
  Differentiated::Form form;
  recognise<Rbf, Rbf, AnovaRbf>(kernel, 0, form);
  recognise<Matern52, ProductMatern52, AnovaMatern52>(kernel, 5, form);
  recognise<Matern32, ProductMatern32, AnovaMatern32>(kernel, 3, form);
  if (form.twice_nu >= 0) {
    const Vector values = values_of(kernel.parameters());
    form.variance = values[0];
    form.inverse_lengths =
        tabulate(kernel.dimension(), [&](Index axis) { return 1 / values[1 + axis]; });
    form.effects = values.tail(values.size() - 1 - kernel.dimension());
    form.categorical_axes = unordered != nullptr ? unordered->axes() : std::vector<Index>();
  }
  return form;
}

/// Stacked points, with each run of rows at one point taken once.
struct StackedRuns {
  StackedRuns(const Points& stacked, const Vector& inverse_lengths)
      : axes(stacked.rows()), steps(stacked.rows()) {
    const Index dimension = inverse_lengths.size();
    for (Index row = 0; row < stacked.rows(); ++row) {
      axes[row] = static_cast<Index>(stacked(row, dimension));
      steps[row] = axes[row] < 0 ? 1 : stacked(row, dimension + 1) * inverse_lengths[axes[row]];
      const auto has_moved = [&](Index axis) {
        return stacked(row, axis) != stacked(row - 1, axis);
      };
      if (row == 0 || count_where(dimension, has_moved) > 0) {
        starts.push_back(row);
      }
    }
    points = select_rows(stacked.leftCols(dimension), starts);
    starts.push_back(stacked.rows());
  }

  std::vector<Index> axes;
  std::vector<double> steps;  // in lengthscales
  std::vector<Index> starts;
  Matrix points;
};

/// From some points to one other, in lengthscales. The covariance of two values is K; of a slope
/// along p with a value, -A u_p; and of two slopes, -B u_p u_q, plus D_p if p = q.
class PairDerivatives {
 public:
  /// The last point is repeated to fill a pack. It is given no weight.
  PairDerivatives(const Differentiated::Form& form, const Matrix& points)
      : form_(form),
        points_(tabulate(
            ceil_div(points.rows(), simd::width) * simd::width, points.cols(),
            [&](Index row, Index axis) { return points(std::min(row, points.rows() - 1), axis); })),
        r_(Matrix::Zero(points_.rows(), points_.cols())),
        u_(r_),
        d_(r_),
        alpha_(r_),
        m_(r_),
        delta_(r_),
        differ_(r_.rows(), std::ssize(form.categorical_axes)),
        w_(Vector::Zero(r_.rows())),
        k_(w_),
        a_(w_),
        b_(w_),
        c_(w_),
        squares_(w_) {
    if (!form.radial) {
      factors_ = bends_ = profiles_ = bend_slopes_ = r_;
    }
  }

  void move_to(const Vector& other) {
    for (Index i = 0; i < r_.rows(); i += simd::width) {
      for (Index axis = 0; axis < r_.cols(); ++axis) {
        set(r_(i, axis), (from(points_(i, axis)) - other[axis]) * form_.inverse_lengths[axis]);
      }
      set(squares_[i], squared_distance(i));
      Pack scale(form_.variance);
      for (Index j = 0; j < differ_.cols(); ++j) {
        const Index axis = form_.categorical_axes[j];
        const Pack differ = simd::select(from(r_(i, axis)) == Pack(0.0), Pack(0.0),
                                         Pack(square(form_.inverse_lengths[axis])));
        set(differ_(i, j), differ);
        scale *= simd::exp_negative(differ * -0.5);
        set(r_(i, axis), Pack(0.0));
      }
      form_.radial ? find_radial(i, scale) : find_product(i, scale);
    }
  }

  [[nodiscard]] bool coincides(Index i) const { return squares_[i] == 0; }

  [[nodiscard]] double covariance(Index i, Index p, Index q) const {
    if (p < 0) {
      return q < 0 ? k_[i] : a_[i] * u_(i, q);
    }
    return q < 0 ? -a_[i] * u_(i, p) : (p == q ? d_(i, p) : 0) - b_[i] * u_(i, p) * u_(i, q);
  }

  /// Adds a covariance to the weighted sum S = w K + A alpha'u - B m'u / 2 + delta'D.
  void gather(Index i, Index p, Index q, double weight) {
    if (p < 0 && q < 0) {
      w_[i] += weight;
    } else if (p < 0 || q < 0) {
      alpha_(i, std::max(p, q)) += p < 0 ? weight : -weight;
    } else {
      m_(i, p) += weight * u_(i, q);
      m_(i, q) += weight * u_(i, p);
      delta_(i, p) += p == q ? weight : 0;
    }
  }

  /// Adds the derivatives of S in the logarithms of the parameters, and starts it afresh.
  void add_gradient(Vector& gradient) {
    for (Index i = 0; i < r_.rows(); i += simd::width) {
      add_gradient_of_pack(i, gradient);
    }
    w_.setZero();
    for (Matrix* sums : {&alpha_, &m_, &delta_}) {
      sums->setZero();
    }
  }

 private:
  using Pack = simd::Pack;

  /// A profile, and what -2 d/d(r^2) makes of it once, twice and three times.
  struct Profile {
    Pack k, a, b, c;
  };

  // The pack of rows that starts at this entry.
  static Pack from(const double& entry) { return simd::load(&entry); }
  static void set(double& entry, Pack values) { simd::store(values, &entry); }

  [[nodiscard]] Pack squared_distance(Index i) const {
    Pack total(0.0);
    for (Index axis = 0; axis < r_.cols(); ++axis) {
      total += square(from(r_(i, axis)));
    }
    return total;
  }

  [[nodiscard]] BQUAD_ALWAYS_INLINE Profile profile_at(Pack squares) const {
    const Pack farthest(greatest_exponent);
    if (form_.twice_nu == 0) {
      const Pack k = simd::exp_negative(-simd::min(squares * 0.5, farthest));
      return {k, k, k, k};
    }
    // Whatever is infinite at r = 0 is multiplied by a higher power of r.
    const Pack distance = simd::sqrt(squares * static_cast<double>(form_.twice_nu));
    const Pack t = simd::min(simd::max(distance, Pack(1e-50)), farthest);
    const Pack decay = simd::exp_negative(-t);
    if (form_.twice_nu == 3) {
      const Pack k = (1.0 + t) * decay;
      return {k, 3.0 * decay, 9.0 * decay / t, 27.0 * k / (t * t * t)};
    }
    const Pack b = (25.0 / 3) * decay;
    return {(1.0 + t + t * t / 3.0) * decay, (5.0 / 3) * (1.0 + t) * decay, b, 5.0 * b / t};
  }

  void find_radial(Index i, Pack scale) {
    const auto [k, a, b, c] = profile_at(squared_distance(i));
    set(k_[i], k * scale);
    set(a_[i], a * scale);
    set(b_[i], b * scale);
    set(c_[i], c * scale);
    for (Index j = 0; j < r_.cols(); ++j) {
      set(u_(i, j), from(r_(i, j)));
      set(d_(i, j), a * scale);
    }
  }

  /// Of a factor f, u is -f'/f and the bend is -f''/f.
  void find_product(Index i, Pack scale) {
    for (Index j = 0; j < r_.cols(); ++j) {
      const double level = form_.effects.size() > 0 ? 1 / (1 + form_.effects[j]) : 0;
      const double share = form_.effects.size() > 0 ? form_.effects[j] * level : 1;
      const Pack r = from(r_(i, j));
      const auto [k, a, b, c] = profile_at(r * r);
      const Pack factor = level + share * k;
      const Pack gain = share / factor;
      const Pack u = gain * a * r;
      const Pack bend = gain * (a - b * square(r));
      set(profiles_(i, j), k);
      set(factors_(i, j), factor);
      set(u_(i, j), u);
      set(bends_(i, j), bend);
      set(bend_slopes_(i, j), gain * r * (c * square(r) - 3.0 * b) + bend * u);
      scale *= factor;
    }
    for (Vector* each : {&k_, &a_, &b_}) {
      set((*each)[i], scale);
    }
    for (Index j = 0; j < r_.cols(); ++j) {
      set(d_(i, j), (from(bends_(i, j)) + square(from(u_(i, j)))) * scale);
    }
  }

  void add_gradient_of_pack(Index i, Vector& gradient) const {
    const Index dimension = r_.cols();
    const auto [k, a, b, c] = Profile{from(k_[i]), from(a_[i]), from(b_[i]), from(c_[i])};
    Pack linear(0.0);
    Pack quadratic(0.0);
    Pack deltas(0.0);
    Pack total = from(w_[i]) * k;
    for (Index j = 0; j < dimension; ++j) {
      linear += from(alpha_(i, j)) * from(u_(i, j));
      quadratic += from(m_(i, j)) * from(u_(i, j)) * 0.5;
      deltas += from(delta_(i, j));
      total += from(delta_(i, j)) * from(d_(i, j));
    }
    total += a * linear - b * quadratic;
    // -2 dS/d(r^2), for a radial kernel
    const Pack outward = from(w_[i]) * a + b * (linear + deltas) - c * quadratic;
    gradient[0] += simd::sum(total);
    for (Index j = 0; j < dimension; ++j) {
      const Pack r = from(r_(i, j));
      const Pack u = from(u_(i, j));
      Pack in_u = a * from(alpha_(i, j)) - b * from(m_(i, j));
      // The steps are in lengthscales too.
      const Pack in_steps = in_u * u + 2.0 * from(delta_(i, j)) * from(d_(i, j));
      if (form_.radial) {
        gradient[1 + j] -= simd::sum(in_steps + r * (in_u - r * outward));
        continue;
      }
      const Pack bend = from(bends_(i, j));
      const Pack in_bend = k * from(delta_(i, j));
      in_u += 2.0 * in_bend * u;
      gradient[1 + j] -= simd::sum(
          in_steps + r * (in_u * (bend + u * u) + in_bend * from(bend_slopes_(i, j)) - total * u));
      if (form_.effects.size() > 0) {
        const double level = 1 / (1 + form_.effects[j]);
        const Pack in_value = total * (from(profiles_(i, j)) - 1.0) * (form_.effects[j] * level);
        gradient[1 + dimension + j] +=
            level * simd::sum((in_value + in_u * u + in_bend * bend) / from(factors_(i, j)));
      }
    }
    for (Index j = 0; j < differ_.cols(); ++j) {
      gradient[1 + form_.categorical_axes[j]] += simd::sum(total * from(differ_(i, j)));
    }
  }

  const Differentiated::Form& form_;
  Matrix points_;
  Matrix r_, u_, d_, alpha_, m_, delta_, differ_, factors_, bends_, profiles_, bend_slopes_;
  Vector w_, k_, a_, b_, c_, squares_;
};

/// So many rows keep a `PairDerivatives` in the cache.
inline constexpr Index stacked_block_rows = 256;

/// For each point of `b`, calls visit(pairs, i, p, q, steps, row, column) for each of its entries
/// with a block of `a`, and then finish(pairs).
template <class Visit, class Finish>
void for_each_stacked_entry(const Differentiated::Form& form, const Points& a, const Points& b,
                            Visit visit, Finish finish) {
  const StackedRuns right(b, form.inverse_lengths);
  for_each_range(0, a.rows(), stacked_block_rows, [&](Index top, Index height) {
    const StackedRuns left(a.middleRows(top, height), form.inverse_lengths);
    PairDerivatives pairs(form, left.points);
    for (Index run = 0; run < right.points.rows(); ++run) {
      pairs.move_to(copy_of_row(right.points, run));
      for (Index column = right.starts[run]; column < right.starts[run + 1]; ++column) {
        for (Index i = 0, row = 0; row < height; ++row) {
          i += row == left.starts[i + 1] ? 1 : 0;
          visit(pairs, i, left.axes[row], right.axes[column], left.steps[row] * right.steps[column],
                top + row, column);
        }
      }
      finish(pairs);
    }
  });
}

BQUAD_INLINE Vector longest_steps(const Points& stacked) {
  Vector steps = Vector::Zero(stacked.cols() - stacked_columns);
  for (Index row = 0; row < stacked.rows(); ++row) {
    if (const auto axis = static_cast<Index>(stacked(row, steps.size())); axis >= 0) {
      steps[axis] = std::max(steps[axis], stacked(row, steps.size() + 1));
    }
  }
  return steps;
}

BQUAD_INLINE Matrix differentiate(FunctionRef<Matrix(const Points&)> function,
                                  const Points& stacked, const Vector& scales) {
  // Of the eighth order, at which this spacing makes truncation as small as rounding.
  constexpr std::array stencil{4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280};
  constexpr int halvings = 6;
  const Index dimension = stacked.cols() - stacked_columns;
  Matrix result = function(stacked.leftCols(dimension));
  const std::vector<Index> rows =
      rows_where(stacked.rows(), [&](Index row) { return stacked(row, dimension) >= 0; });
  if (rows.empty()) {
    return result;
  }
  const Matrix centres = select_rows(stacked.leftCols(dimension), rows);
  Matrix moves = Matrix::Zero(centres.rows(), dimension);
  Vector gains(centres.rows());
  for (Index i = 0; i < centres.rows(); ++i) {
    const auto axis = static_cast<Index>(stacked(rows[i], dimension));
    // A power of 2 is added to a point without rounding.
    moves(i, axis) = std::ldexp(1.0, std::ilogb(scales[axis]) - halvings);
    gains[i] = stacked(rows[i], dimension + 1) / moves(i, axis);
  }
  Matrix sum = Matrix::Zero(centres.rows(), result.cols());
  for (double multiple = 1; const double weight : stencil) {
    const Matrix rise = plus_multiple(function(plus_multiple(centres, multiple, moves)), -1,
                                      function(plus_multiple(centres, -multiple, moves)));
    sum = plus_multiple(std::move(sum), weight, rise);
    ++multiple;
  }
  for (Index column = 0; column < result.cols(); ++column) {
    for (Index i = 0; i < centres.rows(); ++i) {
      result(rows[i], column) = gains[i] * sum(i, column);
    }
  }
  return result;
}

BQUAD_INLINE Differentiated::Differentiated(AnyKernel within, double slope_noise)
    : within_(std::move(within)), slope_noise_(slope_noise), form_(form_of(within_)) {
  require<Unsupported>(form_.twice_nu >= 0, "gradients are given, but the kernel ", within_.name(),
                       " cannot use them; choose rbf, matern52 or matern32, or their product or "
                       "anova forms");
}

BQUAD_INLINE bool Differentiated::serves(const AnyKernel& kernel) {
  return form_of(kernel).twice_nu >= 0;
}

BQUAD_INLINE std::vector<Parameter> Differentiated::parameters(Index /*dimension*/) const {
  std::vector<Parameter> all = within_.parameters();
  all.push_back({Parameter::Role::variance, slope_noise_});
  return all;
}

BQUAD_INLINE Differentiated Differentiated::with_parameters(const Vector& values,
                                                            Index /*dimension*/) const {
  return {within_.with_parameters(values.head(values.size() - 1)), values[values.size() - 1]};
}

BQUAD_INLINE void Differentiated::tile(const Points& a, const Points& b, Block out) const {
  const Index dimension = within_.dimension();
  if (copy_of_column(a, dimension).maxCoeff() < 0 && copy_of_column(b, dimension).maxCoeff() < 0) {
    within_.tile(a.leftCols(dimension), b.leftCols(dimension), out);
    return;
  }
  for_each_stacked_entry(
      form_, a, b,
      [&](const PairDerivatives& pairs, Index i, Index p, Index q, double steps, Index row,
          Index column) {
        out(row, column) = steps * pairs.covariance(i, p, q) +
                           (p >= 0 && p == q && pairs.coincides(i) ? slope_noise_ : 0);
      },
      [](const PairDerivatives&) {});
}

BQUAD_INLINE Vector Differentiated::weighted_gradient(const Points& a, const Points& b,
                                                      const ConstBlock& weights) const {
  const Vector values = values_of(within_.parameters());
  Vector gradient = Vector::Zero(values.size());
  double in_noise = 0;

  for_each_stacked_entry(
      form_, a, b,
      [&](PairDerivatives& pairs, Index i, Index p, Index q, double steps, Index row,
          Index column) {
        pairs.gather(i, p, q, steps * weights(row, column));
        in_noise += p >= 0 && p == q && pairs.coincides(i) ? weights(row, column) : 0;
      },
      [&](PairDerivatives& pairs) { pairs.add_gradient(gradient); });
  return join(quotients_of(gradient, values), Vector::Constant(1, in_noise));
}

}  // namespace bquad::detail
