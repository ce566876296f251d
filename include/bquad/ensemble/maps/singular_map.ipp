#pragma once

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/threads.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/maps/singular_map.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <cmath>
#include <optional>
#include <set>
#include <utility>
#include <vector>

namespace bquad::detail {

/// Refits a polynomial's terms with one input's values replaced.
class InputTrial {
 public:
  InputTrial(const PolynomialTrend& polynomial, const Observations& data, Index axis)
      : axis_(axis),
        roots_(root_precisions(data)),
        y_(products_of(data.y, roots_)),
        tables_(polynomial.tables(data.x)) {}

  /// The negative log-likelihood of the terms, with Akaike's nat for each.
  double loss(const Vector& values, const std::vector<Term>& terms) {
    const OrthonormalPolynomials basis(DiscreteLaw(values), tables_[axis_].cols() - 1);
    tables_[axis_].leftCols(basis.degree() + 1) = basis.at(values, basis.degree());
    Matrix features(y_.size(), std::ssize(terms));
    for (Index i = 0; i < features.cols(); ++i) {
      set_column(features, i, products_of(term_values(terms[i], tables_), roots_));
    }
    const double squares = LeastSquares(std::move(features)).residuals(y_).squaredNorm();
    return static_cast<double>(y_.size()) / 2 * std::log(squares) +
           static_cast<double>(terms.size());
  }

 private:
  Index axis_;
  Vector roots_;
  Vector y_;
  std::vector<Matrix> tables_;
};

/// Each term that is of higher degree in the input gives way to a lower one that is missing.
inline std::vector<Term> reduced_terms(std::vector<Term> terms, Index axis) {
  sort_by(terms, [&](const Term& term) { return term[axis]; });
  std::set<Term> kept;
  for (Term& term : terms) {
    term[axis] = std::min(term[axis], tuning::reduced_degree);
    while (!kept.insert(term).second && term[axis] > 0) {
      --term[axis];
    }
  }
  return {kept.begin(), kept.end()};
}

inline std::optional<LogarithmicAxis> singular_axis(const PolynomialTrend& polynomial,
                                                    const Observations& data, Index axis,
                                                    const LocalLaw& law) {
  const Vector column = data.x.col(axis);
  if (law.family != LocalLaw::Family::uniform ||
      polynomial.highest()[axis] < tuning::singular_degree ||
      are_tied(std::ssize(rows_by_level(column)), data.size())) {
    return std::nullopt;
  }
  const std::vector<Term> reduced = reduced_terms(polynomial.terms(), axis);
  InputTrial trial(polynomial, data, axis);
  const auto loss_of = [&](const LogarithmicAxis& each, const std::vector<Term>& terms) {
    return trial.loss(entrywise(column, [&](double x) { return each.mapped(x); }), terms);
  };
  std::optional<LogarithmicAxis> best;
  double least = trial.loss(column, reduced) - tuning::clear_lead;
  for (LogarithmicAxis end :
       {LogarithmicAxis{axis, law.location, law.scale, tuning::greatest_singular_distance},
        LogarithmicAxis{axis, law.location + law.scale, -law.scale,
                        tuning::greatest_singular_distance}}) {
    if (loss_of(end, reduced) > least) {  // even the mildest logarithm does not help at this end
      continue;
    }
    const Vector distances = entrywise(column, [&](double x) {
      const double u = (x - end.origin) / end.width;
      return u > std::sqrt(epsilon) ? u : 1;
    });
    constexpr int bits = 12;
    const auto [log_shift, loss] = boost::math::tools::brent_find_minima(
        [&](double at) {
          end.shift = std::exp(at);
          return loss_of(end, reduced);
        },
        std::log(tuning::least_singular_distance * distances.minCoeff()), std::log(end.shift),
        bits);
    end.shift = std::exp(log_shift);
    best = end;
    least = loss;
  }
  // The terms were chosen to suit the input as it was, so a draw is enough.
  const bool competes = best && std::min(least, loss_of(*best, polynomial.terms())) <
                                    trial.loss(column, polynomial.terms()) + tuning::clear_lead;
  return competes ? best : std::nullopt;
}

BQUAD_INLINE SharedMap singular_map(const InputMap& map, const PolynomialTrend& polynomial,
                                    const Observations& data) {
  const std::vector<Marginal>& marginals = map.measure().marginals;
  std::vector<std::optional<LogarithmicAxis>> found(map.reweights() ? 0 : marginals.size());
  parallel_for(std::ssize(found), parallel_work, [&](Index axis) {
    found[axis] = singular_axis(polynomial, data, axis, local_law(marginals[axis]));
  });
  std::erase(found, std::nullopt);
  InputChanges changes = map.changes();
  for (const std::optional<LogarithmicAxis>& each : found) {
    changes.shifted_logarithms.push_back(each.value());
  }
  return found.empty() ? nullptr : input_map(map.source(), changes);
}

}  // namespace bquad::detail
