#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/search/candidate_terms.hpp>
#include <bquad/ensemble/search/polynomial_search.hpp>
#include <bquad/models/sloped_process.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>
#include <vector>

namespace bquad::detail {

/// Least squares that grows a term at a time, by Gram-Schmidt.
class ForwardSelection {
 public:
  ForwardSelection(const Observations& data, const Vector& scales, const PolynomialBases& bases,
                   const std::vector<Index>& kept_axes, Index most)
      : candidates_(data, scales, bases, kept_axes, most),
        basis_(data.size(), most),
        factor_(Matrix::Zero(most, most)),
        projections_(most),
        residual_(products_of(data.y, root_precisions(data))),
        leverages_(Vector::Zero(data.size())) {
    for (Index axis = 0; axis < std::ssize(bases); ++axis) {
      const Vector column = data.x.col(axis).head(data.size() - data.slopes);
      if (bases[axis].is_categorical() || bases[axis].is_covered_by(column)) {
        for (std::vector<Index>& rows : rows_by_level(column)) {
          levels_.push_back({std::move(rows), bases[axis].is_categorical() ? axis : -1});
        }
      }
    }
    take(0);
    if (data.covariate.size() > 0) {
      take(1);
    }
    given_ = size();
  }

  /// Whether the terms leave so few rows of some category or discrete value over that those could
  /// agree with them by chance. The other rows' small errors would then hide that level's.
  [[nodiscard]] bool exhausts_a_level() const {
    return std::any_of(levels_.begin(), levels_.end(), [&](const Level& level) {
      const auto count = static_cast<double>(level.rows.size());
      const bool interacts =
          level.categorical_axis >= 0 &&
          std::any_of(taken_.begin(), taken_.end(), [&](Index index) {
            const Term& term = candidates_.term(index);
            return term[level.categorical_axis] > 0 &&
                   std::count(term.begin(), term.end(), 0) + 1 < std::ssize(term);
          });
      const auto spare = static_cast<double>(tuning::spare_levels);
      return count - Vector(select_rows(leverages_, level.rows)).sum() <
             (interacts ? spare : std::min(spare, tuning::spare_level_share * count));
    });
  }

  [[nodiscard]] Index size() const { return std::ssize(taken_); }

  [[nodiscard]] double held_out_mean_square() const {
    return tabulate(residual_.size(),
                    [&](Index row) {
                      return square(residual_[row] / std::max(1 - leverages_[row], epsilon));
                    })
        .mean();
  }

  /// False if no candidate adds to the span.
  bool take_best() {
    if (batch_end_ > size() && take_listed()) {
      return true;
    }
    update_candidates();
    const auto batch = static_cast<Index>(tuning::term_batch_share * static_cast<double>(size()));
    if (residual_.size() > tuning::many_rows && batch > 2) {
      list_best(batch);
      return take_listed();
    }
    const Index best = best_of(overlaps_, novelties_, every_row(candidates_.size())).first;
    if (best >= 0) {
      take(best);
    }
    return best >= 0;
  }

  /// The first `count` terms, less those that the others have made needless.
  [[nodiscard]] std::vector<Term> pruned_terms(Index count) const {
    const double squares = residual_.squaredNorm() + sum_of(size() - count, [&](Index i) {
                             return square(projections_[count + i]);
                           });
    const double variance =
        std::max(squares / static_cast<double>(residual_.size() - count), square(rounding));
    Matrix covariance = factor_.topLeftCorner(count, count);
    Vector coefficients = projections_.head(count);
    solve_triangular(covariance, As::transposed, coefficients);
    invert_factor_in_place(covariance);
    mirror_lower(covariance);
    Vector kept = Vector::Ones(count);
    while (true) {
      const Vector gains = tabulate(count, [&](Index i) {
        return kept[i] > 0 && i >= given_ ? square(coefficients[i]) / covariance(i, i) : infinity;
      });
      Index weakest = 0;
      if (!(gains.minCoeff(&weakest) < tuning::least_t_squared * variance)) {
        break;
      }
      const Vector column = copy_of_column(covariance, weakest);
      add_multiple(coefficients.data(), -coefficients[weakest] / column[weakest], column.data(),
                   count);
      add_product(covariance, column, As::is, column, As::transposed, -1 / column[weakest]);
      kept[weakest] = 0;
    }
    std::vector<Term> terms;
    for (Index i = 0; i < count; ++i) {
      if (kept[i] > 0 && (i == 0 || i >= given_)) {
        terms.push_back(candidates_.term(taken_[i]));
      }
    }
    return terms;
  }

  /// Residuals of standardised values are this large even when the fit is perfect.
  static constexpr double rounding = 1e-13;

 private:
  struct Level {
    std::vector<Index> rows;
    Index categorical_axis;  // -1 if the input is ordered
  };

  /// What taking it would add to the log-likelihood, less its cost, or -infinity if that is sure to
  /// be no more than `least`. `squares` are the residual's.
  [[nodiscard]] double gain(Index index, double overlap, double novelty, double squares,
                            double least) const {
    const double half_freedom = static_cast<double>(residual_.size() - size()) / 2;
    const double share = std::min(square(overlap) / novelty / squares, 1 - epsilon);
    // The bound spares most logarithms.
    return novelty > least_novelty &&
                   half_freedom * share / (1 - share) - candidates_.cost(index) > least
               ? -half_freedom * std::log1p(-share) - candidates_.cost(index)
               : -infinity;
  }

  /// The candidate of greatest gain, or -1, and that gain.
  [[nodiscard]] std::pair<Index, double> best_of(const Vector& overlaps, const Vector& novelties,
                                                 const std::vector<Index>& indices) const {
    const double squares = residual_.squaredNorm();
    std::pair<Index, double> best{-1, -infinity};
    for (Index i = 0; i < overlaps.size(); ++i) {
      if (const double found = gain(indices[i], overlaps[i], novelties[i], squares, best.second);
          found > best.second) {
        best = {indices[i], found};
      }
    }
    return best;
  }

  void list_best(Index batch) {
    const double squares = residual_.squaredNorm();
    listed_ = ascending_order(tabulate(candidates_.size(), [&](Index index) {
      return -gain(index, overlaps_[index], novelties_[index], squares, -infinity);
    }));
    listed_.resize(std::min(candidates_.size(), tuning::candidates_per_place * batch));
    listed_values_.resize(residual_.size(), std::ssize(listed_));
    for (Index i = 0; i < listed_values_.cols(); ++i) {
      std::copy_n(candidates_.values(listed_[i]).data(), residual_.size(),
                  column_of(listed_values_, i));
    }
    listed_novelties_ = select_rows(novelties_, listed_);
    batch_end_ = size() + batch;
  }

  /// False if no listed candidate is good enough.
  bool take_listed() {
    const auto [best, found] =
        best_of(transpose_times(listed_values_, residual_), listed_novelties_, listed_);
    const bool is_first = size() == updated_;
    first_gain_ = is_first ? found : first_gain_;
    if (best < 0 || (!is_first && first_gain_ > tuning::clear_lead &&
                     found < tuning::least_batch_gain * first_gain_)) {
      return false;
    }
    take(best);
    const Vector parts = transpose_times(listed_values_, basis_.middleCols(size() - 1, 1));
    for (Index i = 0; i < parts.size(); ++i) {
      listed_novelties_[i] -= square(parts[i]);
    }
    return true;
  }

  void take(Index index) {
    const Index place = size();
    Vector column = copy_of_column(candidates_.values(), index);
    // Once is not enough for a near copy, and on few rows twice costs little.
    const double least_left = column.size() > tuning::many_rows ? 0.5 : infinity;
    for (int pass = 0; place > 0 && pass < (column.squaredNorm() < least_left ? 2 : 1); ++pass) {
      const Vector parts = repeatable_product(basis_.leftCols(place), As::transposed, column);
      column -= Vector(repeatable_product(basis_.leftCols(place), As::is, parts));
      for (Index i = 0; i < place; ++i) {
        factor_(place, i) += parts[i];
      }
    }
    factor_(place, place) = column.norm();
    column /= factor_(place, place);
    set_column(basis_, place, column);
    projections_[place] = column.dot(residual_);
    add_multiple(residual_.data(), -projections_[place], column.data(), column.size());
    leverages_ += products_of(column, column);
    taken_.push_back(index);
    candidates_.take(index);
  }

  /// Allows for the terms that have been taken since it was last called.
  void update_candidates() {
    const Index known = novelties_.size();
    const Index first = std::exchange(updated_, size());
    const Matrix parts = repeatable_product(candidates_.values().leftCols(known), As::transposed,
                                            basis_.middleCols(first, size() - first));
    for (Index term = 0; term < parts.cols(); ++term) {
      for (Index index = 0; index < known; ++index) {
        novelties_[index] -= square(parts(index, term));
        overlaps_[index] -= projections_[first + term] * parts(index, term);
      }
    }
    if (candidates_.size() > known) {
      const Matrix fresh =
          repeatable_product(basis_.leftCols(size()), As::transposed, candidates_.values(known));
      novelties_ = join(novelties_, entrywise(column_products(fresh, fresh),
                                              [](double shown) { return 1 - shown; }));
    }
    // Updated overlaps keep the rounding of the residual that they began with.
    constexpr double greatest_fall = 1e3;
    const Index trusted = greatest_fall * residual_.norm() > first_residual_ ? known : 0;
    first_residual_ = trusted > 0 ? first_residual_ : residual_.norm();
    overlaps_ =
        join(overlaps_.head(trusted), transpose_times(candidates_.values(trusted), residual_));
  }

  CandidateTerms candidates_;
  std::vector<Index> taken_;
  Index given_ = 0;  // the constant and any covariate come first, and stay
  Matrix basis_;     // orthonormal
  Matrix factor_;    // the taken columns are basis factor'
  Vector projections_;
  Vector residual_;
  Vector leverages_;
  std::vector<Level> levels_;
  Vector novelties_;           // each candidate's squared distance from the span
  Vector overlaps_;            // with the residual
  double first_residual_ = 0;  // its norm when they were last found afresh
  Index updated_ = 0;          // the terms that those allow for
  // The candidates from which a batch is taken.
  std::vector<Index> listed_;
  Matrix listed_values_;
  Vector listed_novelties_;
  Index batch_end_ = 0;
  double first_gain_ = 0;
};

/// ln of the number of ways to choose the terms from about as many candidates as there were.
inline double log_term_choices(Index terms, Index dimension) {
  const auto all = static_cast<double>(typical_candidates(terms, dimension));
  const auto chosen = static_cast<double>(terms - 1);
  return log_gamma(all + 1) - log_gamma(chosen + 1) - log_gamma(all - chosen + 1);
}

inline FoundPolynomial select_terms(const Observations& data, const Vector& scales,
                                    const PolynomialBases& bases,
                                    const std::vector<Index>& kept_axes, const Progress& progress) {
  const auto rows = static_cast<double>(data.size());
  const Index most = std::clamp(static_cast<Index>(tuning::most_terms_per_row * rows), Index{1},
                                tuning::most_terms);
  ForwardSelection selection(data, scales, bases, kept_axes, most);
  Index best = selection.size();
  double best_error = infinity;
  double misfit = infinity;
  do {
    report(progress, "choosing terms", selection.size(), most);
    const double mean_square = selection.held_out_mean_square();
    const double error =
        mean_square * square(rows / (rows - static_cast<double>(selection.size())));
    if (error < best_error) {
      best = selection.size();
      best_error = error;
      misfit = std::sqrt(mean_square);
    }
  } while (selection.size() < most && misfit > ForwardSelection::rounding &&
           selection.size() - best <
               tuning::term_patience +
                   static_cast<Index>(tuning::term_patience_share * static_cast<double>(best)) &&
           selection.take_best() && !selection.exhausts_a_level());
  std::vector<Term> terms = selection.pruned_terms(best);
  const double choices = log_term_choices(std::ssize(terms), std::ssize(bases));
  return {shared_new<const PolynomialTrend>(bases, std::move(terms), choices), misfit};
}

BQUAD_INLINE FoundPolynomial search_polynomial(const Observations& data,
                                               const PolynomialBases& bases,
                                               const std::vector<Index>& kept_axes,
                                               const Progress& progress) {
  if (!data.has_gradients()) {
    return select_terms(data, {}, bases, kept_axes, progress);
  }
  const auto at = [&](double reach) {
    return select_terms(stacked(data, reach), trend_scales(data), bases, kept_axes, progress);
  };
  const FoundPolynomial first = at(first_reach);
  return first.misfit < tuning::exact_misfit ? first : at(balanced_reach(first.trend, data));
}

}  // namespace bquad::detail
