#pragma once

#include <algorithm>
#include <boost/math/tools/minima.hpp>
#include <bquad/diagnostics/design.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/logarithmic_map.hpp>
#include <bquad/ensemble/singular_map.hpp>
#include <bquad/numerics/dense.hpp>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace bquad::detail {

/// The law of t when u is uniform.
inline Marginal law_in_logarithm(const LogarithmicAxis& axis) {
  return marginal::custom(
      {.density = [axis](double t) { return t >= 0 && t <= 1 ? axis.slope(t) : 0; },
       .cdf =
           [axis](double t) {
             return axis.shift * std::expm1(std::clamp(t, 0.0, 1.0) * axis.span());
           },
       .quantile = [axis](double u) { return std::log1p(u / axis.shift) / axis.span(); }});
}

/// Refits a polynomial's terms with one input's values replaced.
class InputTrial {
 public:
  InputTrial(const PolynomialTrend& polynomial, const Observations& data, Index axis)
      : polynomial_(polynomial),
        axis_(axis),
        roots_(root_precisions(data)),
        y_(data.y.cwiseProduct(roots_)),
        tables_(polynomial.tables(data.x)) {}

  /// The negative log-likelihood of the terms up to this degree in the input.
  double loss(const Vector& values, Index degree) {
    const OrthonormalPolynomials basis(DiscreteLaw(values), degree);
    tables_[axis_] = basis.at(values, basis.degree());
    Matrix features(y_.size(), polynomial_.size());
    Index count = 0;
    for (const Term& term : polynomial_.terms()) {
      if (term[axis_] <= basis.degree()) {
        features.col(count++) = term_values(term, tables_).cwiseProduct(roots_);
      }
    }
    const double squares = LeastSquares(features.leftCols(count)).residuals(y_).squaredNorm();
    return static_cast<double>(y_.size() - count) / 2 * std::log(squares);
  }

 private:
  const PolynomialTrend& polynomial_;
  Index axis_;
  Vector roots_;
  Vector y_;
  std::vector<Matrix> tables_;
};

inline std::optional<LogarithmicAxis> singular_axis(const PolynomialTrend& polynomial,
                                                    const Observations& data, Index axis,
                                                    const LocalLaw& law) {
  const Index degree = polynomial.highest()[axis];
  const Vector column = data.x.col(axis);
  if (law.family != LocalLaw::Family::uniform || degree < tuning::singular_degree ||
      are_tied(std::ssize(rows_by_level(column)), data.size())) {
    return std::nullopt;
  }
  const Index reduced = tuning::reduced_degree;
  InputTrial trial(polynomial, data, axis);
  const auto loss_of = [&](const LogarithmicAxis& each, Index most_degree) {
    return trial.loss(column.unaryExpr([&](double x) { return each.mapped(x); }), most_degree);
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
    const Eigen::ArrayXd u = (column.array() - end.origin) / end.width;
    const double nearest = (u > std::sqrt(epsilon)).select(u, 1).minCoeff();
    constexpr int bits = 8;
    const auto [log_shift, loss] = boost::math::tools::brent_find_minima(
        [&](double at) {
          end.shift = std::exp(at);
          return loss_of(end, reduced);
        },
        std::log(tuning::least_singular_distance * nearest), std::log(end.shift), bits);
    end.shift = std::exp(log_shift);
    best = end;
    least = loss;
  }
  // The terms were chosen for the input as it was, so a draw is enough.
  return best && loss_of(*best, degree) < trial.loss(column, degree) + tuning::clear_lead
             ? best
             : std::nullopt;
}

BQUAD_INLINE SharedMap singular_map(const InputMap& map, const PolynomialTrend& polynomial,
                                    const Observations& data) {
  std::vector<LogarithmicAxis> axes;
  std::vector<Marginal> marginals = map.measure.marginals;
  for (Index axis = 0; axis < std::ssize(marginals) && !map.density_ratio; ++axis) {
    if (const auto found = singular_axis(polynomial, data, axis, local_law(marginals[axis]))) {
      axes.push_back(*found);
      marginals[axis] = law_in_logarithm(*found);
    }
  }
  if (axes.empty()) {
    return nullptr;
  }
  return std::make_shared<const InputMap>(
      InputMap{(map.name.empty() ? "" : map.name + " and ") + "logarithmic distances",
               erase_measure(Independent(marginals)),
               [axes, first = map.apply](const Points& points) {
                 return in_logarithms(axes, first(points));
               },
               {}});
}

}  // namespace bquad::detail
