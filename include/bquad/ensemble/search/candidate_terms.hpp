#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/kernels/erased/differentiated.hpp>
#include <bquad/models/trends/polynomial_trend.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/empirical.hpp>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

namespace bquad::detail {

/// One input's polynomials at each row, or their slopes at a stacked row along that input.
inline Matrix polynomial_table(const OrthonormalPolynomials& basis, Index degree, Index axis,
                               const Observations& data, const Vector& scales) {
  if (data.slopes == 0) {
    return basis.at(data.x.col(axis), degree);
  }
  Matrix line = data.x.rightCols(1 + stacked_columns);
  for (Index row = 0; row < line.rows(); ++row) {
    line(row, 0) = data.x(row, axis);
    line(row, 1) = line(row, 1) == static_cast<double>(axis) ? 0 : -1;
  }
  return differentiate([&](const Points& x) { return basis.at(x.col(0), degree); }, line,
                       scales.segment(axis, 1));
}

/// A term's least squared distance from the span of others. Anything closer would leave the normal
/// equations without digits.
inline constexpr double least_novelty = 1e-9;

/// About how many have been offered once so many terms are taken.
inline Index typical_candidates(Index terms, Index dimension) {
  return (tuning::starting_degree + terms) * dimension + dimension * (dimension - 1) / 2;
}

/// The terms that may be taken next, with their values at the rows.
class CandidateTerms {
 public:
  /// Any gradients have been stacked, and `scales` are their `trend_scales`.
  CandidateTerms(const Observations& data, const Vector& scales, const PolynomialBases& bases,
                 const std::vector<Index>& kept_axes, Index most)
      : bases_(bases),
        is_kept_(bases.size(), kept_axes.empty()),
        roots_(root_precisions(data)),
        slope_axes_(data.slopes > 0 ? Vector(data.x.col(std::ssize(bases)).tail(data.slopes))
                                    : Vector()) {
    for (const Index axis : kept_axes) {
      is_kept_[axis] = true;
    }
    for (Index axis = 0; axis < std::ssize(bases); ++axis) {
      const Vector column = data.x.col(axis).head(data.size() - data.slopes);
      const Index levels = std::ssize(rows_by_level(column));
      const bool has_gaps = are_tied(levels, column.size()) && !bases[axis].is_covered_by(column);
      const Index limit = has_gaps ? std::max(Index{1}, levels - tuning::spare_levels) : levels;
      const Index degree = bases[axis].degree();
      has_gaps_ = has_gaps_ || has_gaps;

      tables_.push_back(polynomial_table(
          bases[axis], bases[axis].is_categorical() ? degree : std::min(degree, limit), axis, data,
          scales));
    }
    // Pages cost nothing until they are touched, and growing would copy them all.
    values_.reserve(std::min(roots_.size() * typical_candidates(most, std::ssize(bases)),
                             tuning::most_candidate_values));
    const Term constant(bases.size());

    offer(constant);
    if (data.covariate.size() > 0) {
      add(constant, products_of(data.covariate, roots_).normalized(), infinity);
    }
    for (Index degree = 1; degree <= tuning::starting_degree; ++degree) {
      for (std::size_t axis = 0; axis < constant.size(); ++axis) {
        offer_all(moved(constant, axis, degree));
      }
    }
    for (std::size_t axis = 0; axis < constant.size(); ++axis) {
      for (std::size_t other = 0; other < axis && !is_full(); ++other) {
        const bool is_wanted = (is_kept_[axis] && is_kept_[other]) ||
                               std::ssize(constant) <= tuning::most_paired_inputs;
        for (const Term& parent : is_wanted ? moved(constant, axis, 1) : std::vector<Term>()) {
          offer_all(moved(parent, other, 1));
        }
      }
    }
  }

  [[nodiscard]] Index size() const { return std::ssize(terms_); }
  [[nodiscard]] const Term& term(Index index) const { return terms_[index]; }

  /// The columns from `first` on, each of norm 1.
  [[nodiscard]] ConstBlock values(Index first = 0) const {
    return Matrix::Map(values_.data() + first * roots_.size(), roots_.size(), size() - first);
  }

  /// What the term must gain, in nats. Simple terms, and the children of taken ones, are likelier.
  [[nodiscard]] double cost(Index index) const { return costs_[index]; }

  void take(Index index) {
    if (!is_finite(costs_[index])) {  // the covariate, which has no neighbours
      return;
    }
    const Term taken = terms_[index];
    costs_[index] = infinity;
    for (std::size_t axis = 0; axis < taken.size(); ++axis) {
      for (const Term& term : moved(taken, axis, 1)) {
        if (const auto child = places_.find(term); child != places_.end()) {
          costs_[child->second] -= 1;
        }
      }
    }
    for (std::size_t axis = 0; axis < taken.size() && index > 0 && !is_full(); ++axis) {
      if (!is_kept_[axis] && taken[axis] == 0) {
        continue;
      }
      for (const Index step : {1, 2, -1}) {
        offer_all(moved(taken, axis, step));
      }
      for (const Term& parent :
           bases_[axis].is_categorical() ? moved(taken, axis, -1) : std::vector<Term>()) {
        offer_all(moved(parent, axis, 1));  // what one category needs, another may
      }
    }
  }

 private:
  /// The terms whose degree on one axis differs by `step`. Every category's indicator has degree 1.
  [[nodiscard]] std::vector<Term> moved(Term term, std::size_t axis, Index step) const {
    const Index wanted = degree_of(term, axis) + step;
    const bool categorical = bases_[axis].is_categorical();
    if (wanted < 0 || wanted >= (categorical ? 2 : tables_[axis].cols())) {
      return {};
    }
    std::vector<Term> terms;
    for (term[axis] = wanted;
         term[axis] <= (categorical && wanted == 1 ? bases_[axis].degree() : wanted);
         ++term[axis]) {
      terms.push_back(term);
    }
    return terms;
  }

  [[nodiscard]] Index degree_of(const Term& term, std::size_t axis) const {
    return bases_[axis].is_categorical() ? std::min(term[axis], Index{1}) : term[axis];
  }

  void offer_all(const std::vector<Term>& terms) {
    for (std::size_t i = 0; i < terms.size() && (i == 0 || !is_full()); ++i) {
      offer(terms[i]);
    }
  }

  [[nodiscard]] bool is_full() const {
    return size() * (roots_.size() + std::ssize(tables_)) >= tuning::most_candidate_values;
  }

  void offer(const Term& term) {
    if (places_.contains(term)) {
      return;
    }
    double cost = 0;
    for (std::size_t axis = 0; axis < term.size(); ++axis) {
      if (term[axis] > 0) {
        const auto parent = places_.find(moved(term, axis, -1).front());
        const bool has_parent = parent != places_.end() && !is_finite(costs_[parent->second]);
        cost += tuning::cost_per_degree * static_cast<double>(degree_of(term, axis)) +
                (has_parent ? 1 : 2);
      }
    }
    const Vector column = column_of(term);
    if (all_finite(column) && largest_magnitude(column) > 0 &&
        !(has_gaps_ && is_aliased(term, column))) {
      places_[term] = size();
      add(term, column, cost);
    }
  }

  [[nodiscard]] Vector column_of(const Term& term) const {
    Vector column = term_values(term, tables_);
    for (Index row = column.size() - slope_axes_.size(); const double axis : slope_axes_) {
      column[row++] *= term[static_cast<Index>(axis)] > 0 ? 1 : 0;
    }
    return products_of(std::move(column), roots_).normalized();
  }

  /// Whether the rows cannot tell a product from a sum of its factors, as when one input moves at
  /// a time. It would save terms, and then extrapolate an interaction that no row shows.
  [[nodiscard]] bool is_aliased(const Term& term, const Vector& column) const {
    const Index order = std::ssize(term) - std::count(term.begin(), term.end(), 0);
    if (order < 2) {
      return false;
    }
    Matrix factors(column.size(), 1 + order);
    set_column(factors, 0, copy_of_column(values(), 0));
    for (Index axis = 0, place = 1; axis < std::ssize(term); ++axis) {
      if (term[axis] > 0) {
        Term factor(term.size());
        factor[axis] = term[axis];
        set_column(factors, place++, column_of(factor));
      }
    }
    return LeastSquares(std::move(factors)).residuals(column).squaredNorm() < least_novelty;
  }

  void add(const Term& term, const Vector& column, double cost) {
    terms_.push_back(term);
    costs_.push_back(cost);
    values_.insert(values_.end(), column.begin(), column.end());
  }

  const PolynomialBases& bases_;
  std::vector<bool> is_kept_;
  bool has_gaps_ = false;  // between the shared levels of some input

  Vector roots_;
  Vector slope_axes_;
  std::vector<Matrix> tables_;
  std::vector<Term> terms_;
  std::map<Term, Index> places_;
  std::vector<double> costs_;
  std::vector<double> values_;
};

}  // namespace bquad::detail
