#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/numbers.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/kernels/axiswise.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

using PairColumn = Eigen::ArrayXd;
using PairTable = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::ColMajor>;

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
    form.inverse_lengths = values.segment(1, kernel.dimension()).cwiseInverse();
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
      if (row == 0 || stacked.row(row).head(dimension) != stacked.row(row - 1).head(dimension)) {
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
  PairDerivatives(const Differentiated::Form& form, const Matrix& points)
      : form_(form),
        points_(points),
        r_(PairTable::Zero(points.rows(), points.cols())),
        u_(r_),
        d_(r_),
        alpha_(r_),
        m_(r_),
        delta_(r_),
        w_(r_.col(0)) {
    if (!form.radial) {
      factors_ = bends_ = profiles_ = bend_slopes_ = r_;
    }
  }

  void move_to(const Vector& other) {
    for (Index axis = 0; axis < r_.cols(); ++axis) {
      r_.col(axis) = (points_.col(axis).array() - other[axis]) * form_.inverse_lengths[axis];
    }
    squares_ = r_.square().rowwise().sum();
    coincide_ = squares_ == 0;
    scale_.setConstant(r_.rows(), form_.variance);
    differ_.resize(r_.rows(), std::ssize(form_.categorical_axes));
    for (Index i = 0; i < differ_.cols(); ++i) {
      const Index axis = form_.categorical_axes[i];
      differ_.col(i) = (r_.col(axis) != 0).cast<double>() * square(form_.inverse_lengths[axis]);
      scale_ *= (-differ_.col(i) / 2).exp();
      r_.col(axis).setZero();
    }
    form_.radial ? find_radial() : find_product();
  }

  [[nodiscard]] bool coincides(Index i) const { return coincide_[i]; }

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
    const Index dimension = r_.cols();
    const PairColumn linear = (alpha_ * u_).rowwise().sum();
    const PairColumn quadratic = (m_ * u_).rowwise().sum() / 2;
    const PairColumn total = w_ * k_ + a_ * linear - b_ * quadratic + (delta_ * d_).rowwise().sum();
    const PairColumn outward =  // -2 dS/d(r^2), for a radial kernel
        form_.radial ? PairColumn(w_ * a_ + b_ * (linear + delta_.rowwise().sum()) - c_ * quadratic)
                     : PairColumn();
    gradient[0] += total.sum();
    for (Index j = 0; j < dimension; ++j) {
      PairColumn in_u = a_ * alpha_.col(j) - b_ * m_.col(j);
      // The steps are in lengthscales too.
      gradient[1 + j] -= (in_u * u_.col(j) + 2 * delta_.col(j) * d_.col(j)).sum();
      if (form_.radial) {
        gradient[1 + j] -= (r_.col(j) * (in_u - r_.col(j) * outward)).sum();
        continue;
      }
      const PairColumn in_bend = k_ * delta_.col(j);
      in_u += 2 * in_bend * u_.col(j);
      gradient[1 + j] -= (r_.col(j) * (in_u * (bends_.col(j) + u_.col(j).square()) +
                                       in_bend * bend_slopes_.col(j) - total * u_.col(j)))
                             .sum();
      if (form_.effects.size() > 0) {
        const double level = 1 / (1 + form_.effects[j]);
        gradient[1 + dimension + j] +=
            level * ((total * (profiles_.col(j) - 1) * (form_.effects[j] * level) +
                      in_u * u_.col(j) + in_bend * bends_.col(j)) /
                     factors_.col(j))
                        .sum();
      }
    }
    for (Index i = 0; i < differ_.cols(); ++i) {
      gradient[1 + form_.categorical_axes[i]] += (total * differ_.col(i)).sum();
    }
    w_.setZero();
    alpha_ = m_ = delta_.setZero();
  }

 private:
  /// The profile at `squares_`, and what -2 d/d(r^2) makes of it once, twice and three times.
  void find_profile() {
    if (form_.twice_nu == 0) {
      a_ = b_ = c_ = k_ = (-squares_ / 2).max(-greatest_exponent).exp();
      return;
    }
    // Whatever is infinite at r = 0 is multiplied by a higher power of r.
    squares_ = (squares_ * form_.twice_nu).sqrt().max(1e-50).min(greatest_exponent);
    const PairColumn& t = squares_;
    c_ = (-t).exp();
    if (form_.twice_nu == 3) {
      k_ = (1 + t) * c_;
      a_ = 3 * c_;
      b_ = 3 * a_ / t;
      c_ = 27 * k_ / t.cube();
    } else {
      a_ = (5.0 / 3) * (1 + t) * c_;
      k_ = (1 + t + t.square() / 3) * c_;
      b_ = (25.0 / 3) * c_;
      c_ = 5 * b_ / t;
    }
  }

  void find_radial() {
    squares_ = r_.square().rowwise().sum();
    find_profile();
    for (PairColumn* each : {&k_, &a_, &b_, &c_}) {
      *each *= scale_;
    }
    u_ = r_;
    d_.colwise() = a_;
  }

  /// Of a factor f, u is -f'/f and the bend is -f''/f.
  void find_product() {
    for (Index j = 0; j < r_.cols(); ++j) {
      const double level = form_.effects.size() > 0 ? 1 / (1 + form_.effects[j]) : 0;
      const double share = form_.effects.size() > 0 ? form_.effects[j] * level : 1;
      const auto r = r_.col(j);
      squares_ = r.square();
      find_profile();
      profiles_.col(j) = k_;
      factors_.col(j) = level + share * k_;
      scale_ *= factors_.col(j);
      k_ = share / factors_.col(j);
      u_.col(j) = k_ * a_ * r;
      bends_.col(j) = k_ * (a_ - b_ * r.square());
      bend_slopes_.col(j) = k_ * r * (c_ * r.square() - 3 * b_) + bends_.col(j) * u_.col(j);
    }
    a_ = b_ = k_ = scale_;
    d_ = (bends_ + u_.square()).colwise() * k_;
  }

  const Differentiated::Form& form_;
  const Matrix& points_;
  PairTable r_, u_, d_, alpha_, m_, delta_, differ_, factors_, bends_, profiles_, bend_slopes_;
  PairColumn w_, k_, a_, b_, c_, squares_, scale_;
  Eigen::Array<bool, Eigen::Dynamic, 1> coincide_;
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
      pairs.move_to(right.points.row(run).transpose());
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
  Vector steps(stacked.cols() - stacked_columns);
  for (Index axis = 0; axis < steps.size(); ++axis) {
    steps[axis] = (stacked.col(steps.size()).array() == static_cast<double>(axis))
                      .select(stacked.col(steps.size() + 1), 0)
                      .maxCoeff();
  }
  return steps;
}

BQUAD_INLINE Matrix differentiate(const std::function<Matrix(const Points&)>& function,
                                  const Points& stacked, const Vector& scales) {
  // Of the eighth order, at which this spacing makes truncation as small as rounding.
  constexpr std::array stencil{4.0 / 5, -1.0 / 5, 4.0 / 105, -1.0 / 280};
  constexpr int halvings = 6;
  const Index dimension = stacked.cols() - stacked_columns;
  Matrix result = function(stacked.leftCols(dimension));
  const std::vector<Index> rows = rows_where(stacked.col(dimension).array() >= 0);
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
    sum += weight * (function(centres + multiple * moves) - function(centres - multiple * moves));
    ++multiple;
  }
  for (Index i = 0; i < centres.rows(); ++i) {
    result.row(rows[i]) = gains[i] * sum.row(i);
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
  if (a.col(dimension).maxCoeff() < 0 && b.col(dimension).maxCoeff() < 0) {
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
  return join(gradient.cwiseQuotient(values), Vector::Constant(1, in_noise));
}

}  // namespace bquad::detail
