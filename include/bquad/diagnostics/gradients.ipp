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
  const auto are_known_alike = [&](Index axis, Index other) {
    return count_where(data.gradients.rows(), [&](Index row) {
             return is_finite(data.gradients(row, axis)) != is_finite(data.gradients(row, other));
           }) == 0;
  };
  std::vector<Contradiction> all{{0}};
  for (const Index axis : axes) {
    all.push_back({axis, -1});
    for (const Index other : axes) {
      if (other > axis && std::ssize(axes) <= most_exchanged && are_known_alike(axis, other)) {
        all.push_back({axis, 1, other});
      }
    }
  }
  return all;
}

inline Matrix upside_down(const ConstBlock& matrix) {
  return tabulate(matrix.rows(), matrix.cols(),
                  [&](Index row, Index column) { return matrix(matrix.rows() - 1 - row, column); });
}

/// A column for each, in the reverse of the stacked order.
inline Matrix rearranged_values(const Observations& data,
                                const std::vector<Contradiction>& changes) {
  Matrix values(data.count(), std::ssize(changes));
  for (Index k = 0; const auto& [axis, factor, partner] : changes) {
    Observations changed = data;
    for (Index row = 0; row < data.gradients.rows(); ++row) {
      changed.gradients(row, axis) *= factor;
      if (partner >= 0) {
        std::swap(changed.gradients(row, axis), changed.gradients(row, partner));
      }
    }
    set_column(values, k++, stacked(changed).y);
  }
  return upside_down(values);
}

/// The negative log-likelihood of each whitened column, with an unknown amplitude and constant. The
/// last column of `terms` is the whitened constant.
inline Vector profiled_losses(const ConstBlock& white, const Matrix& terms, double log_volume) {
  const Vector ones = copy_of_column(terms, terms.cols() - 1);
  return tabulate(white.cols(), [&](Index column) {
    Vector left = copy_of_column(white, column);
    add_multiple(left.data(), -ones.dot(left) / ones.squaredNorm(), ones.data(), left.size());
    return static_cast<double>(left.size() - 1) * std::log(left.norm() + epsilon) + log_volume +
           std::log(ones.norm());
  });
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
    const Matrix x = upside_down(all.x);
    Matrix columns = Matrix::Zero(all.size(), dimension + 2);
    for (Index row = 0; row < all.size(); ++row) {
      columns(row, 1 + static_cast<Index>(all.x(row, dimension))) = all.y[row];
    }
    set_column(columns, dimension + 1, all.ones());
    columns = upside_down(columns);
    const Matrix rearranged = rearranged_values(data, changes_);
    const std::vector<Index> values =
        rows_where(all.size(), [&](Index row) { return row >= all.slopes; });
    for (const double multiple : multiples) {
      const Vector lengths =
          multiple * std::sqrt(static_cast<double>(dimension)) * slope_steps(data);
      const Differentiated kernel(with_categories({Rbf(lengths), dimension}, categorical_axes), 0);
      const Matrix gram = lower_gram({kernel, x.cols()}, x);
      for (const auto& [of_slopes, of_values] : noises) {
        Matrix covariance = gram;
        for (Index row = 0; row < all.size(); ++row) {
          covariance(row, row) += row < all.slopes ? of_slopes : of_values;
        }
        if (const CholeskyFactor factor(std::move(covariance)); factor.succeeded()) {
          const Matrix white = factor.whiten(columns);
          const Matrix each = factor.whiten(rearranged);
          const double log_volume = sum_of(data.size(), [&](Index row) {
            return std::log(factor.lower()(all.slopes + row, all.slopes + row));
          });
          models_.push_back({select_rows(white, values), log_volume});
          keep_least(of_all_, profiled_losses(each, white, factor.log_determinant() / 2));
          keep_least(of_values_,
                     profiled_losses(select_rows(each, values), models_.back().white, log_volume));
        }
      }
    }
  }

  /// The best that gains so many nats in all, and does not predict the values worse; if any does.
  [[nodiscard]] std::vector<Contradiction> rearrangement(double least_gain) const {
    Index best = 0;
    const double loss = tabulate(of_all_.size(), [&](Index k) {
                          return of_values_[k] < of_values_[0] ? of_all_[k] : infinity;
                        }).minCoeff(&best);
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
          add_multiple(column_of(terms, k), 1, column_of(white, 1 + axis), white.rows());
        }
      }
      set_column(terms, terms.cols() - 1, copy_of_column(white, dimension + 1));
      const CholeskyFactor factor(transpose_times(terms, terms));
      if (!factor.succeeded()) {
        continue;
      }
      const Vector target = times(white.leftCols(dimension + 1), given);
      Vector factors = factor.solve(transpose_times(terms, target));
      factors *= -1;
      const double loss =
          profiled_losses(plus_multiple(times(terms, factors), 1, target), white, log_volume)[0];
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

  static void keep_least(Vector& least, const Vector& losses) {
    for (Index k = 0; k < least.size(); ++k) {
      least[k] = std::min(least[k], losses[k]);
    }
  }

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
  const std::vector<Index> axes = rows_where(checked.gradients.cols(), [&](Index axis) {
    return std::any_of(column_of(checked.gradients, axis), column_of(checked.gradients, axis + 1),
                       is_finite);
  });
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
  sort_by(found, [](const Contradiction& each) { return each.axis; });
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
