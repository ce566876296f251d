#pragma once

#include <algorithm>
#include <bquad/kernels/matrices/low_rank.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/lanczos.hpp>
#include <bquad/numerics/algebra/packed_product.hpp>
#include <bquad/numerics/algebra/symmetric_product.hpp>
#include <bquad/numerics/functions/simd.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <bquad/sampling/ciq.hpp>
#include <bquad/sampling/preconditioner.hpp>
#include <cmath>
#include <utility>

namespace bquad {
namespace detail {

/// Products with K: stored if it fits and they run on the CPU, and otherwise a tile at a time.
class GramProducts {
 public:
  GramProducts(const SamplingTask& task, const Execution& execution, double budget_doubles)
      : task_(task),
        x_(task.x),
        on_device_(execution.device() != nullptr),
        product_(kernel_product(execution, task.kernel, x_)) {
    if (!on_device_ && square(static_cast<double>(task.size())) <= budget_doubles) {
      stored_ = cross_covariance(task.kernel, x_, x_);
    }
  }

  [[nodiscard]] Matrix times(const Matrix& v) const {
    if (stored_.size() == 0) {
      return product_(x_, v);
    }
    return v.cols() == 1 ? Matrix(symmetric_times(stored_, v))
                         : repeatable_product(stored_, As::is, v);
  }

  /// Gershgorin's bound on the largest eigenvalue. A Lanczos estimate would void the certificate.
  [[nodiscard]] double largest_row_sum() const {
    if (on_device_) {
      return times(Vector::Ones(task_.size())).maxCoeff();
    }
    Vector sums = Vector::Zero(task_.size());
    parallel_ranges(sums.size(), tile_size, pair_work(task_.x), [&](Index row, Index height) {
      Matrix tile(height, tile_size);
      for_each_range(0, sums.size(), tile_size, [&](Index column, Index width) {
        task_.kernel.tile(task_.x.middleRows(row, height), task_.x.middleRows(column, width),
                          tile.leftCols(width));
        for (Index j = 0; j < width; ++j) {
          simd::transform_all(
              height, &sums[row],
              [](simd::Pack total, simd::Pack entry) { return total + simd::abs(entry); },
              &sums[row], column_of(tile, j));
        }
      });
    });
    return sums.maxCoeff();
  }

 private:
  const SamplingTask& task_;
  Points x_;
  bool on_device_;
  KernelProduct product_;
  Matrix stored_;
};

class CiqSampler {
 public:
  CiqSampler(const SamplingTask& task, const PreconditionedCiqOptions& options, const char* method)
      : task_(task),
        options_(options),
        method_(method),
        factor_(gram_factor(task.kernel, task.x, 1e-14)),
        budget_(static_cast<double>(task.options.memory_budget) / sizeof(double)) {
    task.require_noise("CIQ");
    require_at_least("iterations", options.iterations.value_or(1), 1);
    require(
        options.quadrature_points.value_or(1) >= 1 && options.quadrature_points.value_or(1) <= 1000,
        "quadrature_points is ", options.quadrature_points.value_or(1),
        ", but must be from 1 to 1000");
    grow_factor();
  }

  [[nodiscard]] std::vector<Draw> draws() const {
    return low_rank_bound() <= task_.total_variation && factor_.rank() > 0 && !is_fixed()
               ? low_rank_draws()
               : iterated_draws();
  }

 private:
  static constexpr double eta = lemma::noise_share;
  /// For each draw, so that 64 draws of 4,096 points can share their products in the default
  /// budget.
  static constexpr double most_kept_vectors = 128;

  [[nodiscard]] bool is_fixed() const { return options_.iterations || options_.quadrature_points; }

  /// The trace bounds the Frobenius norm of what the factor leaves out.
  [[nodiscard]] double low_rank_bound() const {
    return task_.variation_from(factor_.residual_trace());
  }

  /// Until the factor is certified as it stands, or more rank would cost more than the Lanczos
  /// steps that it saves.
  void grow_factor() {
    const auto n = static_cast<double>(task_.size());
    const Index most = std::min(
        require_at_least("rank", options_.rank.value_or(static_cast<Index>(budget_ / 2 / n)), 0),
        task_.size());
    require_memory("the preconditioner", n * static_cast<double>(most), task_.options.memory_budget,
                   "use a lower rank");
    const auto worthwhile = [&] {
      const auto rank = static_cast<double>(factor_.rank());
      const double steps =
          6 * std::sqrt(1 + factor_.residual_trace() / (task_.noise * (1 + rank / 2)));
      return low_rank_bound() > task_.total_variation && rank * rank < 8 * steps * n;
    };
    while ((options_.rank || factor_.rank() == 0 || worthwhile()) &&
           factor_.grow(most - factor_.rank())) {
      report(task_.options.progress, "preconditioning", factor_.rank(), most);
    }
  }

  [[nodiscard]] std::vector<Draw> low_rank_draws() const {
    std::vector<Draw> draws;
    for_each_range(0, task_.count, 64, [&](Index first, Index size) {
      report(task_.options.progress, "sampling", first, task_.count);
      const auto [weights, noise] = normals(first, size, factor_.rank());
      const Matrix values = plus_multiple(repeatable_product(factor_.factor(), As::is, weights),
                                          std::sqrt(task_.noise), noise);
      for (Index i = 0; i < size; ++i) {
        draws.push_back({.y = copy_of_column(values, i),
                         .total_variation_bound = low_rank_bound(),
                         .method = method_,
                         .rank = factor_.rank()});
      }
    });
    return draws;
  }

  [[nodiscard]] std::pair<Matrix, Matrix> normals(Index first, Index count,
                                                  Index signal_size) const {
    std::pair blocks{Matrix(signal_size, count), Matrix(task_.size(), count)};
    for (Index i = 0; i < count; ++i) {
      Random random = task_.stream(first + i);
      set_column(blocks.first, i, random.normals(signal_size));
      set_column(blocks.second, i, random.normals(task_.size()));
    }
    return blocks;
  }

  [[nodiscard]] std::vector<Draw> iterated_draws() const {
    const auto n = static_cast<double>(task_.size());
    const double spare = budget_ - static_cast<double>(factor_.factor().size());
    const GramProducts gram(task_, options_.execution, 0.75 * spare);
    const Preconditioner preconditioner(factor_.factor(), task_.noise);
    const LinearMap matrix = [&](const Matrix& v) -> Matrix {
      const Matrix inner = preconditioner.power(-0.5, v);
      Matrix image = preconditioner.power(
          -0.5, plus_multiple(gram.times(inner), -1, preconditioner.low_rank_times(inner)));
      image /= task_.noise;
      return plus_multiple(std::move(image), eta, v);
    };
    const double excess = factor_.residual_trace() / task_.noise;
    const double largest =
        eta +
        (factor_.rank() > 0 ? excess : std::min(excess, gram.largest_row_sum() / task_.noise));
    const double hidden =
        std::sqrt(two_pi * (1 - eta));  // the error that costs a total variation of 1
    const double target = task_.total_variation * hidden;
    const RootQuadrature rule =
        options_.quadrature_points
            ? root_quadrature(eta, largest, *options_.quadrature_points)
            : accurate_root_quadrature(eta, largest, 0.01 * target / std::sqrt(eta * n + excess));
    // Many times what the convergence bound of conjugate gradients asks.
    const Index most_steps = options_.iterations.value_or(
        static_cast<Index>(std::min(100 + 40 * std::sqrt(largest / eta), 1e5)));
    // With a fixed rule, there is no use in solving far below the rule's own error.
    const double aim = options_.iterations
                           ? 0
                           : std::max(target, 2 * rule.error * std::sqrt(eta * n + 10 * excess));
    const double least = 6 * n * static_cast<double>(rule.shifts.size());
    require_memory("the Lanczos vectors", least, task_.options.memory_budget, "",
                   {Remedy::nufft, Remedy::rff});

    // An eighth of K's size, past which keeping them would cost more than the products saved.
    const auto kept = static_cast<Index>(
        std::clamp((0.25 * spare - least) / n, 0.0, std::min(n / 8, most_kept_vectors)));
    const double each = least + n * static_cast<double>(kept);

    std::vector<Draw> draws;
    const Index batch = std::clamp(static_cast<Index>(0.25 * spare / each), Index{1}, Index{64});
    for_each_range(0, task_.count, batch, [&](Index first, Index size) {
      auto [signal, noise] = normals(first, size, task_.size());
      const auto roots = root_products(
          matrix, rule, signal, aim, most_steps, kept,
          part_of(task_.options.progress, first / batch, ceil_div(task_.count, batch)));
      for (Index i = 0; i < size; ++i) {
        set_column(signal, i, roots[i].value);
      }
      signal = plus_multiple(std::move(signal), std::sqrt(1 - eta), noise);
      const Matrix values = std::sqrt(task_.noise) * preconditioner.power(0.5, signal);
      for (Index i = 0; i < size; ++i) {
        // The certificate is for the stopping rule, so a draw that did better by luck claims no
        // more.
        const double reached = std::min(roots[i].error_bound / hidden, 1.0);
        draws.push_back({.y = copy_of_column(values, i),
                         .total_variation_bound = options_.iterations
                                                      ? reached
                                                      : std::max(reached, task_.total_variation),
                         .method = method_,
                         .iterations = roots[i].steps,
                         .rank = factor_.rank()});
      }
    });
    return draws;
  }

  const SamplingTask& task_;
  PreconditionedCiqOptions options_;
  const char* method_;
  PivotedCholesky factor_;
  double budget_;  // in doubles
};

}  // namespace detail

BQUAD_INLINE std::vector<Draw> Ciq::draws(const detail::SamplingTask& task) const {
  return detail::CiqSampler(
             task, {options_.quadrature_points, options_.iterations, 0, options_.execution}, "ciq")
      .draws();
}

BQUAD_INLINE std::vector<Draw> PreconditionedCiq::draws(const detail::SamplingTask& task) const {
  return detail::CiqSampler(task, options_, "pciq").draws();
}

}  // namespace bquad
