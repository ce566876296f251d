#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/gradients.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/kernels/erased/unordered.hpp>
#include <bquad/kernels/matrices/tiled.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/models/warnings.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <utility>

namespace bquad::detail {

/// Sets of inputs, each with a factor of its own.
using FreedInputs = std::vector<std::vector<Index>>;

/// Each slope's sign, and among few inputs each exchange of two. These leave volumes as they are,
/// so the slopes' agreement with each other can judge them too. The first changes nothing.
inline std::vector<Contradiction> rearrangements(const Observations& data,
                                                 const std::vector<Index>& axes) {
  constexpr Index most_exchanged = 24;
  const Eigen::Matrix<bool, Eigen::Dynamic, Eigen::Dynamic> known =
      data.gradients.unaryExpr(&is_finite);
  std::vector<Contradiction> all{{0}};
  for (const Index axis : axes) {
    all.push_back({axis, -1});
    for (const Index other : axes) {
      if (other > axis && std::ssize(axes) <= most_exchanged &&
          known.col(axis) == known.col(other)) {
        all.push_back({axis, 1, other});
      }
    }
  }
  return all;
}

/// A column for each, in the reverse of the stacked order.
inline Matrix rearranged_values(const Observations& data,
                                const std::vector<Contradiction>& changes) {
  Matrix values(data.count(), std::ssize(changes));
  for (Index k = 0; const auto& [axis, factor, partner] : changes) {
    Observations changed = data;
    changed.gradients.col(axis) *= factor;
    if (partner >= 0) {
      changed.gradients.col(axis).swap(changed.gradients.col(partner));
    }
    values.col(k++) = stacked(changed).y.reverse();
  }
  return values;
}

/// The negative log-likelihood of each whitened column, with an unknown amplitude and constant.
inline Vector profiled_losses(const ConstBlock& white, const Vector& ones, double log_volume) {
  const Matrix left = white - times(ones, transpose_times(ones, white)) / ones.squaredNorm();
  return static_cast<double>(white.rows() - 1) *
             (left.colwise().norm().transpose().array() + epsilon).log() +
         log_volume + std::log(ones.norm());
}

/// The likelihood of the values given the gradients. No kernel is fitted, since wrong gradients
/// would mislead the fit; each choice of factors has the best of a few fixed ones.
class GradientCheck {
 public:
  struct Fit {
    double loss = infinity;
    Vector factors{};
  };

  GradientCheck(const Observations& data, const std::vector<Index>& axes,
                const std::vector<Index>& categorical_axes)
      : changes_(rearrangements(data, axes)),
        of_all_(Vector::Constant(std::ssize(changes_), infinity)),
        of_values_(of_all_) {
    // Lengthscales in spreads, from barely resolved to nearly a quadratic; and the noise of the
    // slopes and the values, as none, misfit, and all that the other kind leaves.
    constexpr std::array multiples{0.4, 1.0, 2.5, 8.0};
    constexpr std::array<std::pair<double, double>, 4> noises{
        {{1e-10, 1e-10}, {1e-4, 1e-5}, {1e-10, 1.0}, {1e-1, 1e-2}}};
    const Index dimension = data.x.cols();
    const Observations all = stacked(data);
    // With the values last, their whitened entries are what the slopes leave of them.
    const Matrix x = all.x.colwise().reverse();
    Matrix columns = Matrix::Zero(all.size(), dimension + 2);
    for (Index row = 0; row < all.size(); ++row) {
      columns(row, 1 + static_cast<Index>(all.x(row, dimension))) = all.y[row];
    }
    columns.col(dimension + 1) = all.ones();
    columns.colwise().reverseInPlace();
    const Matrix rearranged = rearranged_values(data, changes_);
    for (const double multiple : multiples) {
      const Vector lengths =
          multiple * std::sqrt(static_cast<double>(dimension)) * slope_steps(data);
      const Differentiated kernel(with_categories({Rbf(lengths), dimension}, categorical_axes), 0);
      const Matrix gram = lower_gram({kernel, x.cols()}, x);
      for (const auto& [of_slopes, of_values] : noises) {
        Matrix covariance = gram;
        covariance.diagonal().head(all.slopes).array() += of_slopes;
        covariance.diagonal().tail(data.size()).array() += of_values;
        if (const CholeskyFactor factor(std::move(covariance)); factor.succeeded()) {
          const Matrix white = factor.whiten(columns);
          const Matrix each = factor.whiten(rearranged);
          const double log_volume = factor.lower().diagonal().tail(data.size()).array().log().sum();
          models_.push_back({white.bottomRows(data.size()), log_volume});
          of_all_ = of_all_.cwiseMin(
              profiled_losses(each, white.rightCols(1), factor.log_determinant() / 2));
          of_values_ = of_values_.cwiseMin(profiled_losses(
              each.bottomRows(data.size()), models_.back().white.rightCols(1), log_volume));
        }
      }
    }
  }

  /// The best that gains so many nats in all, and does not predict the values worse; if any does.
  [[nodiscard]] std::vector<Contradiction> rearrangement(double least_gain) const {
    Index best = 0;
    const double loss =
        (of_values_.array() < of_values_[0]).select(of_all_, infinity).minCoeff(&best);
    return loss < of_all_[0] - least_gain ? std::vector{changes_[best]}
                                          : std::vector<Contradiction>();
  }

  [[nodiscard]] Fit fit(const FreedInputs& freed) const {
    Fit best;
    for (const auto& [white, log_volume] : models_) {
      const Index dimension = white.cols() - 2;
      Vector given = Vector::Ones(dimension + 1);
      Matrix terms = Matrix::Zero(white.rows(), std::ssize(freed) + 1);
      for (Index k = 0; k < std::ssize(freed); ++k) {
        for (const Index axis : freed[k]) {
          given[1 + axis] = 0;
          terms.col(k) += white.col(1 + axis);
        }
      }
      terms.rightCols(1) = white.rightCols(1);
      const CholeskyFactor factor(transpose_times(terms, terms));
      if (!factor.succeeded()) {
        continue;
      }
      const Vector target = times(white.leftCols(dimension + 1), given);
      const Vector factors = -factor.solve(transpose_times(terms, target));
      const double loss =
          profiled_losses(target + times(terms, factors), white.rightCols(1), log_volume)[0];
      if (loss < best.loss) {
        best = {loss, factors};
      }
    }
    return best;
  }

 private:
  struct Model {
    Matrix white;  // the values, each input's slopes, and a constant
    double log_volume;
  };

  std::vector<Model> models_;
  std::vector<Contradiction> changes_;
  /// Their losses: of everything, and of the values given the slopes.
  Vector of_all_;
  Vector of_values_;
};

/// Frees one input after another, and returns the best set on the way at this cost for each.
inline FreedInputs freed_in_turn(const GradientCheck& check, std::vector<Index> axes, Index most,
                                 double cost) {
  FreedInputs path;
  FreedInputs best;
  double least = check.fit({}).loss;
  while (!axes.empty() && std::ssize(path) < most) {
    path.emplace_back();
    Vector losses(std::ssize(axes));
    for (Index i = 0; i < losses.size(); ++i) {
      path.back() = {axes[i]};
      losses[i] = check.fit(path).loss;
    }
    Index place = 0;
    const double loss = losses.minCoeff(&place) + cost * static_cast<double>(path.size());
    path.back() = {axes[place]};
    axes.erase(axes.begin() + place);
    if (loss < least) {
      least = loss;
      best = path;
    }
  }
  return best;
}

BQUAD_INLINE std::vector<Contradiction> find_contradictions(
    const Observations& data, const std::vector<Index>& categorical_axes, std::uint64_t seed) {
  constexpr Index most_checked = 512;  // values and slopes
  constexpr Index most_factors = 12;
  constexpr Index rows_per_factor = 3;
  // A factor must gain this many nats, and halve the misfit however many rows there are. One nearer
  // to 1 than this ratio may only make up for the kernel.
  constexpr double least_gain = 8;
  constexpr double least_ratio = 1.4;
  const Observations checked = data.thinned(most_checked, seed);
  const std::vector<Index> axes =
      rows_where(checked.gradients.unaryExpr(&is_finite).colwise().any().transpose());
  const double cost = std::max(least_gain, static_cast<double>(checked.size()) * std::log(2) / 2);
  const GradientCheck check(checked, axes, categorical_axes);
  FreedInputs freed =
      freed_in_turn(check, axes, std::min(most_factors, checked.size() / rows_per_factor), cost);
  const auto total = [&](const FreedInputs& each) {
    return check.fit(each).loss + cost * static_cast<double>(each.size());
  };
  for (Index k = std::ssize(freed) - 1; k >= 0; --k) {  // later ones may have made it needless
    FreedInputs fewer = freed;
    fewer.erase(fewer.begin() + k);
    freed = total(fewer) <= total(freed) ? fewer : freed;
  }
  if (checked.size() > rows_per_factor && total({axes}) < total(freed)) {
    freed = {axes};
  }
  const Vector factors = check.fit(freed).factors;
  std::vector<Contradiction> found;
  for (Index k = 0; k + 1 < factors.size(); ++k) {
    for (const Index axis : freed[k]) {
      if (factors[k] < 1 / least_ratio || factors[k] > least_ratio) {
        found.push_back({axis, factors[k]});
      }
    }
  }
  std::sort(found.begin(), found.end(),
            [](const Contradiction& a, const Contradiction& b) { return a.axis < b.axis; });
  // An exchange explains more than the factors of its two inputs do.
  const std::vector<Contradiction> moved = check.rearrangement(2 * cost);
  const bool explains = std::all_of(found.begin(), found.end(), [&](const Contradiction& each) {
    return !moved.empty() && moved[0].partner >= 0 &&
           (each.axis == moved[0].axis || each.axis == moved[0].partner);
  });
  return explains ? moved : found;
}

BQUAD_INLINE Warning contradiction_warning(const std::vector<Contradiction>& found,
                                           const std::vector<std::string>& input_names) {
  std::string list;
  for (const auto& [axis, factor, partner] : found) {
    list += text(list.empty() ? "" : ", and ", "those along ", input_name(axis, input_names),
                 partner >= 0 ? text(" and ", input_name(partner, input_names), " were exchanged")
                              : text(" were multiplied by about ", roughly(factor)));
  }
  return {
      "gradients_contradict",
      text("Some gradients contradict the values, and were left out. They would agree better if ",
           list, ". Check their sign, their units and the order of their columns.")};
}

}  // namespace bquad::detail
