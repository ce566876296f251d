#pragma once

#include <algorithm>
#include <bquad/core/finite.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/ridge.hpp>
#include <bquad/ensemble/scale/solvers.hpp>
#include <bquad/ensemble/search/selection.hpp>
#include <bquad/measures/marginal.hpp>
#include <bquad/numerics/algebra/cholesky.hpp>
#include <bquad/numerics/algebra/dense.hpp>
#include <bquad/numerics/algebra/eigensystem.hpp>
#include <bquad/numerics/optimise.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <memory>
#include <utility>

namespace bquad::detail {

namespace tuning {

/// No ridge is sought beside a member whose held-out errors are within this share of the values'
/// sd.
inline constexpr double least_ridge_error = 0.02;
/// Each weight of a sum needs so many rows.
inline constexpr Index rows_per_ridge_weight = 4;
/// The weights are sought on so many rows, or on so many for each input if that is more.
inline constexpr Index ridge_rows = 200;
inline constexpr Index ridge_rows_per_input = 10;
/// Each start gets the first number of steps. The best goes on, in rounds of the second.
inline constexpr Index ridge_trial_steps = 12;
inline constexpr Index ridge_round_steps = 10;
inline constexpr Index most_ridge_rounds = 12;
/// A round must gain the first in log-likelihood if the ridge leads its rival, or else the second.
inline constexpr double hopeful_ridge_gain = 1;
inline constexpr double quick_ridge_gain = 4;
/// Past this share of the values' sd, better weights gain less than sampling the integral loses.
inline constexpr double settled_ridge_error = 3e-4;
/// A ridge is kept if its errors are within this share of the rival's, once it has paid for W.
inline constexpr double worthwhile_ridge_error = 0.8;
/// An input's logarithm is tried if it stays above this share of its median.
inline constexpr double least_logarithmic_input = 0.02;

}  // namespace tuning

/// The likelihood of a Matern 5/2 kernel of x W, with the amplitude profiled out. A point of the
/// search holds W by columns, and then the log nugget.
class RidgeLikelihood {
 public:
  RidgeLikelihood(Matrix x, Vector y) : x_(std::move(x)), y_(std::move(y)) {}

  [[nodiscard]] Matrix weights(const Vector& point) const {
    return Matrix::Map(point.data(), x_.cols(), point.size() / x_.cols());
  }

  /// With M = C^-1 - a a'/v and H = M k'(r)/r, the gradient in the sums Z is (diag(H 1) - H) Z.
  double operator()(const Vector& point, Vector* gradient, Vector* errors = nullptr) const {
    const Index rows = x_.rows();
    const Matrix sums = times(x_, weights(point));
    const double nugget = std::exp(point[point.size() - 1]);
    Matrix slopes(rows, rows);
    CholeskyFactor factor(covariance(sums, nugget, slopes));
    if (!factor.succeeded()) {
      return infinity;
    }
    const Vector solved = factor.solve(y_);
    const double amplitude = solved.dot(y_) / static_cast<double>(rows);
    const double loss =
        (static_cast<double>(rows) * std::log(amplitude) + factor.log_determinant()) / 2;
    if (gradient == nullptr) {
      return loss;
    }
    const Matrix inverse = std::move(factor).inverse();
    Matrix pulls = Matrix::Zero(rows, sums.cols());
    double trace = 0;
    for (Index j = 0; j < rows; ++j) {
      const double scaled = solved[j] / amplitude;
      trace += inverse(j, j) - solved[j] * scaled;
      for (Index k = 0; k < sums.cols(); ++k) {
        double total = 0;
        for (Index i = j + 1; i < rows; ++i) {
          const double pull =
              (inverse(i, j) - solved[i] * scaled) * slopes(i, j) * (sums(i, k) - sums(j, k));
          pulls(i, k) += pull;
          total += pull;
        }
        pulls(j, k) -= total;
      }
      if (errors != nullptr) {
        (*errors)[j] = solved[j] / inverse(j, j);
      }
    }
    *gradient = packed(transpose_times(x_, pulls), nugget * trace / 2);
    return loss;
  }

  /// Of each row, as the others predict it.
  [[nodiscard]] Vector errors(const Vector& point) const {
    Vector gradient;
    Vector errors = y_;
    (*this)(point, &gradient, &errors);
    return errors;
  }

  [[nodiscard]] Minimum descend(const Minimum& from, Index steps, const Progress& progress) const {
    constexpr double greatest_weight = 30;    // a lengthscale of a thirtieth of an input's sd
    constexpr double least_log_nugget = -18;  // well clear of rounding
    constexpr double least_gain = 0.01;
    Box bounds{Vector::Constant(from.point.size(), -greatest_weight),
               Vector::Constant(from.point.size(), greatest_weight)};
    bounds.lower[from.point.size() - 1] = least_log_nugget;
    return minimise(std::cref(*this), bounds, from.point, Bfgs{steps}, least_gain, progress,
                    from.inverse_hessian);
  }

  /// Unit directions along which the values may vary: the least-squares slope, and the two in which
  /// what it leaves bends most (the principal Hessian directions of Li, 1992).
  [[nodiscard]] std::vector<Vector> directions(const Vector& values) const {
    Matrix gram = transpose_times(x_, x_);
    for (Index j = 0; j < gram.rows(); ++j) {
      gram(j, j) += 1;
    }
    const Vector slope = CholeskyFactor(std::move(gram)).solve(transpose_times(x_, values));
    const Vector line = times(x_, slope);
    Matrix weighted = x_;
    for (Index j = 0; j < x_.cols(); ++j) {
      for (Index i = 0; i < x_.rows(); ++i) {
        weighted(i, j) *= values[i] - line[i];
      }
    }
    const Eigensystem bends = symmetric_eigensystem(transpose_times(x_, weighted));
    return {slope.normalized(), bends.vectors.col(0), bends.vectors.col(x_.cols() - 1)};
  }

  [[nodiscard]] static Vector packed(const Matrix& weights, double last) {
    Vector point(weights.size() + 1);
    std::copy_n(weights.data(), weights.size(), point.data());
    point[weights.size()] = last;
    return point;
  }

 private:
  /// The lower triangles of C, and of k'(r)/r.
  [[nodiscard]] Matrix covariance(const Matrix& sums, double nugget, Matrix& slopes) const {
    const Index rows = x_.rows();
    const Index last = sums.cols() - 1;
    Matrix values = Matrix::Zero(rows, rows);
    Vector exponents = Vector::Zero(rows);
    Vector decays(rows);
    for (Index j = 0; j < rows; ++j) {
      for (Index i = j; i < rows; ++i) {
        exponents[i] = -std::sqrt(square(sums(i, 0) - sums(j, 0)) +
                                  (last > 0 ? square(sums(i, last) - sums(j, last)) : 0));
      }
      decays.tail(rows - j) = exponents.tail(rows - j).array().exp();
      for (Index i = j; i < rows; ++i) {
        const double r = -exponents[i];
        values(i, j) = (1 + r + r * r / 3) * decays[i];
        slopes(i, j) = -(1 + r) / 3 * decays[i];
      }
      values(j, j) += nugget;
    }
    return values;
  }

  Matrix x_;
  Vector y_;
};

inline double root_mean_square_of(const Vector& errors) {
  return errors.norm() / std::sqrt(static_cast<double>(errors.size()));
}

/// Held-out errors flatter by about this, since the weights were fitted to every row.
inline double ridge_optimism(Index weights, Index rows) {
  return static_cast<double>(rows + weights) / static_cast<double>(rows - weights);
}

/// The best trial of one more sum beside `earlier`, along a direction that the `errors` suggest.
inline Minimum try_another_sum(const RidgeLikelihood& likelihood, const Matrix& earlier,
                               const Vector& errors, const Progress& progress) {
  Minimum best;
  for (const Vector& direction : likelihood.directions(errors)) {
    Matrix weights(earlier.rows(), earlier.cols() + 1);
    std::copy_n(earlier.data(), earlier.size(), weights.data());
    std::copy_n(direction.data(), direction.size(), weights.data() + earlier.size());
    const double log_nugget = std::log(square(root_mean_square_of(errors)) / 4 + epsilon);
    Minimum trial = likelihood.descend({RidgeLikelihood::packed(weights, log_nugget)},
                                       tuning::ridge_trial_steps, progress);
    if (trial.loss < best.loss) {
      best = std::move(trial);
    }
  }
  return best;
}

/// Goes on from a trial, in rounds, for as long as it is hopeful or gains quickly.
inline Minimum pursue(const RidgeLikelihood& likelihood, Minimum found, double rival_error,
                      const Progress& progress) {
  for (Index round = 0; round < tuning::most_ridge_rounds; ++round) {
    const double before = found.loss;
    found = likelihood.descend(found, tuning::ridge_round_steps, progress);
    const double error = root_mean_square_of(likelihood.errors(found.point));
    if (found.converged || error < tuning::settled_ridge_error ||
        before - found.loss <
            (error < rival_error ? tuning::hopeful_ridge_gain : tuning::quick_ridge_gain)) {
      break;
    }
  }
  return found;
}

/// The inputs, as a ridge sums them.
inline std::function<Matrix(const Points&)> summed_inputs(
    const std::vector<Index>& logarithmic_axes, const AnyMeasure& measure, const Matrix& rows) {
  return [logarithmic_axes, scores = normal_scores(measure, rows)](const Points& x) {
    Matrix inputs = scores ? scores->apply(x) : Matrix(x);
    for (const Index axis : logarithmic_axes) {
      for (Index row = 0; row < x.rows(); ++row) {
        inputs(row, axis) = std::log(std::max(x(row, axis), std::numeric_limits<double>::min()));
      }
    }
    return inputs;
  };
}

/// The inputs that keep well above zero.
inline std::vector<Index> positive_axes(const AnyMeasure& measure, const Matrix& x) {
  constexpr double far_tail = 1e-9;
  std::vector<Index> axes;
  for (Index axis = 0; axis < x.cols(); ++axis) {
    if (const Marginal* law = measure.marginal(axis);
        law != nullptr && x.col(axis).minCoeff() > 0 &&
        law->quantile(far_tail) > tuning::least_logarithmic_input * law->quantile(0.5)) {
      axes.push_back(axis);
    }
  }
  return axes;
}

/// The rows, with their inputs as one kind of ridge sums them, and standardised.
struct RidgeSpace {
  RidgeSpace(std::vector<Index> logarithmic_axes, const Observations& rows,
             const AnyMeasure& measure, const Matrix& all)
      : axes(std::move(logarithmic_axes)) {
    Matrix x = summed_inputs(axes, measure, all)(rows.x);
    centre = x.colwise().mean().transpose();
    spreads = column_spreads(x);
    for (Index j = 0; j < x.cols(); ++j) {
      spreads[j] = spreads[j] > 0 ? spreads[j] : infinity;
      for (double& value : x.col(j)) {
        value = (value - centre[j]) / spreads[j];
      }
    }
    likelihood = {std::move(x), rows.y};
  }

  [[nodiscard]] Ridge ridge(Matrix weights) const {
    for (Index k = 0; k < weights.cols(); ++k) {
      for (Index j = 0; j < weights.rows(); ++j) {
        weights(j, k) /= spreads[j];
      }
    }
    return {axes, centre, std::move(weights), {}};
  }

  std::vector<Index> axes;
  Vector centre;
  Vector spreads;
  RidgeLikelihood likelihood{{}, {}};
};

/// With no kernel yet, and no weights if none is worthwhile. A sum is sought in the first space,
/// and then tried in the others.
inline Ridge best_sums(const std::vector<RidgeSpace>& spaces, Vector errors, double rival_error,
                       const Progress& progress) {
  const RidgeSpace* space = &spaces.front();
  const Index dimension = space->centre.size();
  Ridge best;
  Matrix weights(dimension, 0);
  for (Index count = 1; count <= std::min<Index>(2, dimension - 1) &&
                        tuning::rows_per_ridge_weight * count * dimension <= errors.size();
       ++count) {
    Minimum found = try_another_sum(space->likelihood, weights, errors, progress);
    if (!is_finite(found.loss)) {
      break;
    }
    found = pursue(space->likelihood, found, rival_error, progress);
    for (const RidgeSpace& other : spaces) {
      if (&other != space && other.likelihood(found.point, nullptr) < found.loss) {
        space = &other;
        found = pursue(other.likelihood, found, rival_error, progress);
      }
    }
    weights = space->likelihood.weights(found.point);
    errors = space->likelihood.errors(found.point);
    if (const double error =
            root_mean_square_of(errors) * ridge_optimism(weights.size(), errors.size());
        error < tuning::worthwhile_ridge_error * rival_error) {
      best = space->ridge(weights);
      rival_error = error;
    }
    if (rival_error < tuning::least_ridge_error) {
      break;
    }
  }
  return best;
}

inline SharedMap ridge_map(const Ridge& ridge, const AnyMeasure& measure, const Matrix& rows) {
  InputMap map{ridge.weights.cols() == 1 ? "one sum of the inputs" : "two sums of the inputs",
               measure,
               [inputs = summed_inputs(ridge.logarithmic_axes, measure, rows),
                centre = ridge.centre, weights = ridge.weights](const Points& x) {
                 Matrix sums = Matrix::Zero(x.rows(), x.cols());
                 add_product(sums.leftCols(weights.cols()), centred(inputs(x), centre), As::is,
                             weights, As::is);
                 return sums;
               },
               Vector::Ones(measure.dimension)};
  map.is_projection = true;
  return std::make_shared<const InputMap>(std::move(map));
}

BQUAD_INLINE std::optional<Ridge> find_ridge(const Observations& data, const AnyMeasure& measure,
                                             double rival_error, const Settings& settings) {
  const Observations rows =
      data.at_most(std::max(tuning::ridge_rows, tuning::ridge_rows_per_input * measure.dimension),
                   settings.fit.seed);
  std::vector<RidgeSpace> spaces{{{}, rows, measure, data.x}};
  if (std::vector<Index> axes = positive_axes(measure, data.x); !axes.empty()) {
    spaces.emplace_back(std::move(axes), rows, measure, data.x);
  }
  Ridge ridge = best_sums(spaces, rows.y, rival_error, settings.fit.progress);
  const Index count = ridge.weights.cols();
  if (count == 0) {
    return std::nullopt;
  }
  // The sums are in lengthscales already. Their kernel may be rougher than the search's, but is not
  // the RBF, which swings wildly just past the rows.
  KernelFamily family = radial_family(count);
  family.erase(family.begin());
  Selection selection(settings.fit, data.count());
  selection.fit_family(
      std::make_shared<const View>(View{ridge_map(ridge, measure, data.x)->mapped(data),
                                        Vector::Ones(measure.dimension),
                                        {},
                                        {},
                                        every_row(count)}),
      std::move(family));
  selection.scale_up(1);
  if (selection.candidates().empty()) {
    return std::nullopt;
  }
  ridge.kernel = selection.candidates().front().found;
  return ridge;
}

BQUAD_INLINE Hypothesis ridge_hypothesis(const Ridge& ridge, const AnyMeasure& measure,
                                         const Matrix& x) {
  return {ridge_map(ridge, measure, x), {}, ridge.kernel};
}

BQUAD_INLINE void add_ridge(std::vector<Answer>& answers, const Observations& data,
                            Question& question, const Settings& settings) {
  const AnyMeasure& measure = question.measure();
  const std::shared_ptr<const Subset> subset = answers.front().member->subset;
  if (!settings.use.ridge || settings.model.kernel || settings.model.method != Method::automatic ||
      !settings.fit.fixed_lengthscales.empty() || settings.gradients.size() > 0 ||
      !measure.categorical_axes().empty() || data.size() > tuning::search_rows ||
      subset->data.size() < data.size()) {
    return;
  }
  const auto error_of = [&, rows = every_row(data.size())](const Answer& answer) {
    return root_mean_square_of(answer.member->held_out(data, rows).mean - data.y);
  };
  double rival_error = infinity;
  for (const Answer& answer : answers) {
    rival_error = std::min(rival_error, error_of(answer));
  }
  // On a grid, many rows have the same sum, and so predict each other whatever lies between.
  if (!(rival_error > tuning::least_ridge_error) ||
      (!measure.samples && question.design(*subset, *identity_map(measure)).has_shared_levels())) {
    return;
  }
  if (const std::optional<Ridge> ridge = find_ridge(data, measure, rival_error, settings)) {
    Member member{ridge_hypothesis(*ridge, measure, data.x), subset, nullptr};
    member.optimism = ridge_optimism(ridge->weights.size(), data.size());
    std::optional<Advice> refusal;
    if (std::optional<Answer> answer =
            try_member(std::move(member), Solver::exact, question, settings, refusal);
        answer && error_of(*answer) < rival_error) {
      answers.push_back(std::move(*answer));
    }
  }
}

}  // namespace bquad::detail
