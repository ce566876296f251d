#pragma once

#include <algorithm>
#include <bquad/core/errors.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/lanczos.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <cmath>

namespace bquad::detail {

/// Solves (A + t_q I) x_q = u for every shift. This is Lanczos in its conjugate-gradient form
/// (Jegerlehner), in which every residual is a multiple of the first shift's.
class ShiftedSolves {
 public:
  ShiftedSolves(const RootQuadrature& rule, const Vector& u, Index most_kept)
      : rule_(&rule),
        most_kept_(most_kept),
        residual_(u),
        directions_(
            tabulate(u.size(), rule.shifts.size(), [&](Index row, Index) { return u[row]; })),
        solutions_(Matrix::Zero(u.size(), rule.shifts.size())),
        ratios_(Vector::Ones(rule.shifts.size())),
        earlier_ratios_(ratios_),
        norm2_(u.squaredNorm()) {}

  [[nodiscard]] Vector direction() const { return copy_of_column(directions_, 0); }
  [[nodiscard]] const Matrix& solutions() const { return solutions_; }
  [[nodiscard]] Index steps() const { return steps_; }
  [[nodiscard]] bool exhausted() const { return norm2_ < 1e-200; }

  /// The bound on the root's error, given the norm of each shift's residual.
  [[nodiscard]] double bound(const Vector& residual_norms) const {
    return rule_->error * root_norm_ + sum_of(residual_norms.size(), [&](Index q) {
             return rule_->weights[q] * rule_->largest / (rule_->shifts[q] + rule_->largest) *
                    residual_norms[q];
           });
  }

  /// By the recurrences, which rounding can flatter.
  [[nodiscard]] double believed_bound() const {
    return bound(tabulate(ratios_.size(),
                          [&](Index q) { return std::sqrt(norm2_) * std::abs(ratios_[q]); }));
  }

  /// `image` is A times `direction()`.
  void step(Vector image) {
    root_norm_ = steps_++ == 0 ? std::sqrt(std::abs(residual_.dot(image))) : root_norm_;
    const Index size = image.size();
    add_multiple(image.data(), rule_->shifts[0], directions_.data(), size);
    const double curvature = dot(directions_.data(), image.data(), size);
    require(curvature > 0,
            "the covariance is not positive definite; the kernel must be positive semi-definite");
    const double length = norm2_ / curvature;
    keep_residual();
    add_multiple(residual_.data(), -length, image.data(), size);
    orthogonalise();
    const double memory = residual_.squaredNorm() / norm2_;
    for (Index q = 0; q < ratios_.size(); ++q) {
      if (std::abs(ratios_[q]) < 1e-30) {  // solved, and about to underflow
        continue;
      }
      const double change =
          earlier_ratios_[q] * length_ /
          (length * memory_ * (earlier_ratios_[q] - ratios_[q]) +
           earlier_ratios_[q] * length_ * (1 + (rule_->shifts[q] - rule_->shifts[0]) * length));
      earlier_ratios_[q] = ratios_[q];
      ratios_[q] *= change;
      double* const heading = column_of(directions_, q);
      add_multiple(column_of(solutions_, q), length * change, heading, size);
      simd::transform_all(
          size, heading,
          [ratio = ratios_[q], kept = memory * change * change](
              simd::Pack residual, simd::Pack old) { return ratio * residual + kept * old; },
          residual_.data(), heading);
    }
    norm2_ *= memory;
    length_ = length;
    memory_ = memory;
  }

 private:
  void keep_residual() {
    if (std::ssize(kept_) < most_kept_) {
      kept_.emplace_back(residual_ / std::sqrt(norm2_));
    }
  }

  /// Rounding brings back directions that were already solved, and each would be solved again.
  void orthogonalise() {
    for (const Vector& earlier : kept_) {
      add_multiple(residual_.data(), -earlier.dot(residual_), earlier.data(), earlier.size());
    }
  }

  const RootQuadrature* rule_;
  Index most_kept_;
  std::vector<Vector> kept_;
  Vector residual_;
  Matrix directions_;
  Matrix solutions_;
  Vector ratios_;  // of each shift's residual to the first's
  Vector earlier_ratios_;
  double norm2_;
  double root_norm_ = 0;  // sqrt(u'Au)
  double length_ = 1;
  double memory_ = 0;
  Index steps_ = 0;
};

/// Steps every solve that is still above `target`, sharing each product, until none is.
inline void iterate_together(const LinearMap& matrix, std::vector<ShiftedSolves>& solves,
                             const Vector& targets, Index most_steps, const Progress& progress) {
  while (true) {
    std::vector<ShiftedSolves*> active;
    double distance = 0;
    for (Index i = 0; i < targets.size(); ++i) {
      if (solves[i].steps() < most_steps && !solves[i].exhausted() &&
          (solves[i].steps() == 0 || solves[i].believed_bound() > targets[i])) {
        active.push_back(&solves[i]);
        distance = std::max(distance, std::log(solves[i].believed_bound() / targets[i]));
      }
    }
    if (active.empty()) {
      return;
    }
    report(progress, "sampling", 1 / (1 + distance));
    Matrix directions(active.front()->solutions().rows(), std::ssize(active));
    for (Index i = 0; i < directions.cols(); ++i) {
      set_column(directions, i, active[i]->direction());
    }
    const Matrix images = matrix(directions);
    parallel_for(images.cols(), 20 * static_cast<double>(images.size()),
                 [&](Index i) { active[i]->step(copy_of_column(images, i)); });
  }
}

BQUAD_INLINE std::vector<RootProduct> root_products(const LinearMap& matrix,
                                                    const RootQuadrature& rule,
                                                    const Matrix& vectors, double target,
                                                    Index most_steps, Index most_kept,
                                                    const Progress& progress) {
  const Index shifts = rule.shifts.size();
  std::vector<ShiftedSolves> solves;
  for (Index i = 0; i < vectors.cols(); ++i) {
    solves.emplace_back(rule, copy_of_column(vectors, i), most_kept);
  }
  std::vector<RootProduct> results(vectors.cols());
  Vector targets = Vector::Constant(vectors.cols(), 0.98 * target);
  for (int attempt = 0; attempt < 3; ++attempt) {
    iterate_together(matrix, solves, targets, most_steps, progress);
    Matrix solutions(vectors.rows(), shifts * vectors.cols());
    for (Index i = 0; i < vectors.cols(); ++i) {
      const Matrix& own = solves[i].solutions();
      std::copy_n(own.data(), own.size(), column_of(solutions, i * shifts));
    }
    const Matrix images = matrix(solutions);
    bool again = false;
    for (Index i = 0; i < vectors.cols(); ++i) {
      const Matrix image = matrix_from(column_of(images, i * shifts), images.rows(), shifts);
      const Vector norms = tabulate(shifts, [&](Index q) {
        Vector residual = copy_of_column(image, q);
        add_multiple(residual.data(), rule.shifts[q], column_of(solves[i].solutions(), q),
                     residual.size());
        add_multiple(residual.data(), -1, column_of(vectors, i), residual.size());
        return residual.norm();
      });
      results[i] = {times(image, rule.weights), solves[i].bound(norms), solves[i].steps()};
      if (results[i].error_bound > target && solves[i].steps() < most_steps) {
        targets[i] /= 2;
        again = true;
      }
    }
    if (!again) {
      break;
    }
  }
  return results;
}

}  // namespace bquad::detail
