#pragma once

#include <algorithm>
#include <bquad/core/columns.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cmath>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Vector clamp_to(const Box& bounds, const Vector& point) {
  return tabulate(point.size(), [&](Index i) {
    return std::min(std::max(point[i], bounds.lower[i]), bounds.upper[i]);
  });
}

/// Projected BFGS, for a negative log-likelihood in coordinates where a step of 1 is large.
class BoundedBfgs {
 public:
  BoundedBfgs(const Objective& objective, const Box& bounds, const Vector& start,
              const Matrix& inverse_hessian)
      : objective_(objective), bounds_(bounds), best_{clamp_to(bounds, start)} {
    best_.loss = objective(best_.point, &gradient_);
    forget_curvature();
    if (inverse_hessian.rows() == start.size()) {
      inverse_hessian_ = inverse_hessian;
      has_curvature_ = true;
    }
  }

  /// Stops once steps gain less than `tolerance`, or rounding in the loss hides any gain.
  Minimum run(Index max_steps, double tolerance, int patience, const Progress& progress) {
    int small_gains = 0;
    for (Index step = 0; step < max_steps && is_finite(best_.loss); ++step) {
      report(progress, "fitting", step, max_steps);
      const double before = best_.loss;
      const bool had_curvature = has_curvature_;
      if (!line_search(direction(), tolerance)) {
        forget_curvature();
        small_gains += had_curvature ? 1 : 3;
      } else {
        small_gains = before - best_.loss < tolerance ? small_gains + 1 : 0;
      }
      if (small_gains >= 3 ||
          (small_gains >= patience && has_curvature_ && -gradient_.dot(direction()) < tolerance)) {
        best_.converged = true;
        break;
      }
    }
    best_.inverse_hessian = has_curvature_ ? inverse_hessian_ : Matrix();
    return best_;
  }

 private:
  static constexpr double longest_step = 2;

  void forget_curvature() {
    inverse_hessian_ = Matrix::Zero(best_.point.size(), best_.point.size());
    add_to_diagonal(inverse_hessian_, 1);
    has_curvature_ = false;
  }

  /// 0 for each coordinate that the gradient holds against a bound, else 1.
  [[nodiscard]] Vector free_coordinates() const {
    Vector free(gradient_.size());
    for (Index i = 0; i < free.size(); ++i) {
      const bool held = gradient_[i] > 0 ? best_.point[i] <= bounds_.lower[i]
                                         : best_.point[i] >= bounds_.upper[i];
      free[i] = held ? 0 : 1;
    }
    return free;
  }

  Vector direction() {
    const Vector free = free_coordinates();
    Vector step = times(inverse_hessian_,
                        tabulate(free.size(), [&](Index i) { return -gradient_[i] * free[i]; }));
    std::vector<Index> held;
    for (Index i = 0; i < free.size(); ++i) {
      if (free[i] == 0) {
        held.push_back(i);
      }
    }
    // The inverse Hessian of the free coordinates alone is a Schur complement.
    if (!held.empty()) {
      const Matrix rows = select_rows(inverse_hessian_, held);
      if (const CholeskyFactor block(select_rows(transposed(rows), held)); block.succeeded()) {
        add_multiple(step.data(), -1,
                     transpose_times(rows, block.solve(select_rows(step, held))).data(),
                     step.size());
      }
    }
    for (const Index i : held) {
      step[i] = 0;
    }
    const double limit = has_curvature_ ? longest_step : 0.5;
    step *= std::min(1.0, limit / std::max(largest_magnitude(step), epsilon));
    return step;
  }

  bool line_search(Vector step, double tolerance) {
    Vector gradient;
    for (int trial = 0; trial < 12 && -gradient_.dot(step) > 0.02 * tolerance; ++trial) {
      const Vector point = clamp_to(bounds_, best_.point + step);
      const Vector moved = point - best_.point;
      const double slope = gradient_.dot(moved);
      const double loss = objective_(point, &gradient);
      if (loss < best_.loss + 1e-4 * std::min(slope, 0.0) && all_finite(gradient)) {
        learn_curvature(moved, gradient - gradient_);
        best_ = {point, loss};
        gradient_ = gradient;
        return true;
      }
      // The minimum of the parabola through what is known, kept within safe limits.
      const double parabola = -slope / (2 * (loss - best_.loss - slope));
      step *= is_finite(parabola) ? std::clamp(parabola, 0.1, 0.5) : 0.25;
    }
    return false;
  }

  void learn_curvature(const Vector& moved, const Vector& change) {
    const double curvature = moved.dot(change);
    if (curvature <= 1e-10 * moved.norm() * change.norm()) {
      transform_entries(inverse_hessian_, [](double entry) {
        return 2 * entry;
      });  // concave here, so longer steps are safe
      return;
    }
    if (!has_curvature_) {
      const double scale = moved.squaredNorm() / curvature;
      transform_entries(inverse_hessian_, [&](double entry) { return scale * entry; });
      has_curvature_ = true;
    }
    const Vector image = times(inverse_hessian_, change);
    const double share = (1 + change.dot(image) / curvature) / 2;
    const Vector mixed =
        tabulate(moved.size(), [&](Index i) { return (share * moved[i] - image[i]) / curvature; });
    add_product(inverse_hessian_, mixed, As::is, moved, As::transposed);
    add_product(inverse_hessian_, moved, As::is, mixed, As::transposed);
  }

  const Objective& objective_;
  const Box& bounds_;
  Minimum best_;
  Vector gradient_;
  Matrix inverse_hessian_;
  bool has_curvature_ = false;
};

inline Minimum run_adam(const Objective& objective, const Box& bounds, const Vector& start,
                        const Adam& adam, const Progress& progress) {
  constexpr double mean_decay = 0.9;
  constexpr double square_decay = 0.999;
  require_positive("rate", adam.rate);
  require_at_least("steps", adam.steps, 0);
  Vector point = clamp_to(bounds, start);
  Vector mean = Vector::Zero(point.size());
  Vector mean_square = mean;
  Vector gradient;
  Minimum best{point};
  for (Index step = 0; step <= adam.steps; ++step) {
    report(progress, "fitting", step, adam.steps + 1);
    const double loss = objective(point, &gradient);
    if (!is_finite(loss)) {
      return best;
    }
    if (loss < best.loss) {
      best = {point, loss};
    }
    for (Index i = 0; i < point.size(); ++i) {
      mean[i] = mean_decay * mean[i] + (1 - mean_decay) * gradient[i];
      mean_square[i] = square_decay * mean_square[i] + (1 - square_decay) * square(gradient[i]);
      point[i] -= adam.rate * mean[i] / (1 - std::pow(mean_decay, step + 1)) /
                  (std::sqrt(mean_square[i] / (1 - std::pow(square_decay, step + 1))) + 1e-8);
    }
    point = clamp_to(bounds, point);
  }
  best.converged = true;  // it has done all that was asked
  return best;
}

BQUAD_INLINE Minimum minimise(const Objective& objective, const Box& bounds, const Vector& start,
                              const Optimiser& optimiser, double tolerance,
                              const Progress& progress, const Matrix& inverse_hessian,
                              int patience) {
  if (const auto* adam = std::get_if<Adam>(&optimiser)) {
    return run_adam(objective, bounds, start, *adam, progress);
  }
  const Index max_steps = require_at_least("max_steps", std::get<Bfgs>(optimiser).max_steps, 0);
  return BoundedBfgs(objective, bounds, start, inverse_hessian)
      .run(max_steps, tolerance, patience, progress);
}

}  // namespace bquad::detail
