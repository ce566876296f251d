#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/output/output.hpp>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/measures/points/point_sets.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Output::Output(const Ensemble& ensemble)
    : ensemble_(ensemble),
      function_law_([this] { return std::make_shared<const OutputLaw>(ensemble_); }),
      predictor_([this] { return std::make_shared<const Predictor>(ensemble_); }),
      is_fair_([this] { return is_fair_sample(ensemble_); }),
      model_variance_([this] { return find_model_variance(); }),
      support_([this] {
        return std::make_shared<const Support>(ensemble_.table().y, ensemble_.settings().bounds,
                                               is_fair_());
      }),
      borrowed_([this] { return std::make_shared<const BorrowedLaw>(*predictor_(), *support_()); }),
      scatter_([this] {
        const Predictor& predictor = *predictor_();
        const double variance = square(predictor.relative_error());
        return std::make_shared<const Scatter>(predictor,
                                               variance > 0 ? noise_variance() / variance : 0);
      }) {}

BQUAD_INLINE double Output::find_model_variance() const {
  const Predictor& predictor = *predictor_();
  if (predictor.rows().size() > tuning::most_rows_probed) {
    return 0;
  }
  const double scale = ensemble_.table().data.scale;
  double squares = 0;
  for (const double sd :
       predictor.predict(typical_points(ensemble_.measure(), tuning::sd_probes)).sd) {
    squares += square(std::min(predictor.farthest_excess(0), sd) / scale);
  }
  return squares / tuning::sd_probes;
}

BQUAD_INLINE bool Output::is_unresolved() const {
  const Predictor& predictor = *predictor_();
  const Vector& y = ensemble_.table().y;
  if (y.minCoeff() == y.maxCoeff()) {
    return false;
  }
  // On a grid, a model may predict every row and know nothing of what lies between.
  return predictor.relative_error() > tuning::notable_error / std::sqrt(y.size()) ||
         (!is_fair_() && model_variance_() > 1);
}

BQUAD_INLINE bool Output::is_at_edge(double value) const {
  // The draws are of the integral's average, so its errors are the ones that ripple.
  const double error = ensemble_.fit().leave_one_out_rmse;
  return error > tuning::exact_error &&
         support_()->depth(value) < tuning::edge_ripple * error * ensemble_.table().data.scale;
}

BQUAD_INLINE double Output::noise_variance() const {
  const double held_out = square(predictor_()->relative_error());
  // A warped member's nugget understates noise that grows with the values.
  const double unfollowed = is_unresolved() ? held_out * predictor_()->noise_share() : 0;
  return std::min(std::max(ensemble_.fit().noise_variance, unfollowed), held_out);
}

BQUAD_INLINE double Output::supported_tail() const {
  return tuning::least_expected_rows / static_cast<double>(predictor_()->rows().size());
}

BQUAD_INLINE Quantity Output::finished(Quantity borrowed,
                                       const std::function<Quantity()>& drawn) const {
  if (!is_fair_() || ensemble_.measure().is_chain()) {
    const Quantity other = drawn();
    const Interval own = borrowed.interval();
    const Interval theirs = other.interval();
    const double value = borrowed.value;
    borrowed = quantity_within(value,
                               {value - std::hypot(value - own.lower, other.value - theirs.lower),
                                value + std::hypot(own.upper - value, theirs.upper - other.value)},
                               other.range());
  }
  borrowed.warnings = doubts_about_fit(ensemble_);
  if (!is_fair_() && model_variance_() > 1) {
    warn(
        borrowed.warnings,
        {"unvisited",
         "Between the rows, the model is less sure of the function than the values' own spread, so "
         "the interval is wide. Add rows at other values of the inputs."});
  }
  return borrowed;
}

BQUAD_INLINE Quantity Output::spread() const {
  const auto drawn = [&] { return function_law().spread(); };
  const Quantity answer = is_unresolved() ? finished(borrowed_()->spread(), drawn) : drawn();
  return is_fair_() ? checked_spread(answer, ensemble_.table().y) : answer;
}

BQUAD_INLINE Quantity Output::quantile(double probability) const {
  const auto drawn = [&] { return function_law().quantile(probability); };
  Quantity answer = is_unresolved() ? Quantity() : drawn();
  if (is_unresolved() || is_at_edge(answer.value)) {
    answer = finished(borrowed_()->quantile(probability), drawn);
    if (std::min(probability, 1 - probability) < supported_tail()) {
      answer.warnings.push_back(beyond_rows(text("The quantile at ", probability, " lies in"),
                                            supported_tail(), ensemble_));
    }
  }
  return is_fair_() ? checked_quantile(answer, probability, ensemble_.table().y) : answer;
}

BQUAD_INLINE Quantity Output::probability(double threshold, bool above) const {
  const Vector& y = ensemble_.table().y;
  const Index past = std::count_if(y.data(), y.data() + y.size(), [=](double value) {
    return above ? value > threshold : value < threshold;
  });
  const bool is_reached = past > 0 && past < y.size();
  const auto drawn = [&] { return function_law().probability(threshold, above); };
  Quantity answer;
  if (is_unresolved() || is_at_edge(threshold)) {
    answer = finished(borrowed_()->probability(threshold, above), drawn);
    if (!is_reached && std::min(answer.value, 1 - answer.value) < supported_tail()) {
      answer.warnings.push_back(
          beyond_rows(text("The threshold ", threshold, " lies in"), supported_tail(), ensemble_));
    }
  } else {
    answer = drawn();
  }
  if (!is_fair_()) {
    return answer;
  }
  if (is_reached) {
    std::erase_if(answer.warnings, [](const Warning& each) { return each.code == "beyond_rows"; });
  }
  return checked_probability(answer, past, y.size());
}

BQUAD_INLINE Quantity Output::unexplained() const {
  const HeldOutRows& rows = predictor_()->rows();
  const double scale = ensemble_.table().data.scale;
  const double variance = is_unresolved() ? square(borrowed_()->spread().value / scale) : 1;
  Vector squares(rows.size());
  for (Index row = 0; row < rows.size(); ++row) {
    squares[row] = square(rows.error(row) / scale);
  }
  // What the model takes for its own error may be scatter too, and the other way about.
  const double noise = noise_variance();
  const double reach =
      std::hypot(normal_quantile(0.975) * column_spreads(squares)[0] / std::sqrt(rows.size()),
                 squares.mean() - noise);
  const double total = std::max({variance, noise, epsilon});
  Quantity share =
      quantity_within(noise / total, {(noise - reach) / total, (noise + reach) / total}, {0, 1});
  share.warnings = doubts_about_fit(ensemble_);
  return share;
}

/// Holds a doubtful prediction to the size of the values. Returns whether it had to.
inline bool restrain(double& mean, double& sd, const Interval& values, double farthest) {
  const double excess = std::max(mean - values.upper, values.lower - mean);
  if (is_finite(mean) && is_finite(sd) &&
      (sd < tuning::sure_extrapolation * excess || (excess <= farthest && sd <= farthest))) {
    return false;
  }
  const bool is_wild = !(excess <= farthest);
  mean = !is_wild ? mean : mean > values.upper ? values.upper + farthest : values.lower - farthest;
  sd = farthest;
  return true;
}

inline void clamp_row(Prediction& prediction, Index row, const Interval& range) {
  for (Vector* values : {&prediction.mean, &prediction.lower, &prediction.upper}) {
    (*values)[row] = std::clamp((*values)[row], range.lower, range.upper);
  }
  prediction.sd[row] = std::min(prediction.sd[row], (range.upper - range.lower) / 2);
}

BQUAD_INLINE Prediction Output::predict(const Points& x, bool with_scatter) const {
  require_points("x", x, ensemble_.dimension());
  require_known_categories(x, ensemble_.measure(), ensemble_.settings().input_names);
  const Predictor& predictor = *predictor_();
  const Interval& values = predictor.value_range();
  const Vector distances = predictor.distances_beyond(x);
  const double remote = std::max(
      tuning::far_beyond, tuning::far_spacings / static_cast<double>(predictor.rows().size()));
  Prediction prediction = predictor.predict(x);
  Index doubtful = 0;
  for (Index row = 0; row < x.rows(); ++row) {
    const bool is_restrained =
        values.lower < values.upper && restrain(prediction.mean[row], prediction.sd[row], values,
                                                predictor.farthest_excess(distances[row]));
    doubtful += is_restrained || distances[row] > remote ? 1 : 0;
  }
  prediction = with_normal_interval(std::move(prediction));
  if (with_scatter) {
    scatter_()->add_to(prediction, x);
  }
  const bool is_inexact = predictor.relative_error() > tuning::exact_error;
  for (Index row = 0; row < x.rows(); ++row) {
    if (with_scatter && is_inexact) {
      const Support& support = *support_();
      // The rows' floor and ceiling need not hold beyond them, if the model is sure that they do
      // not.
      if (distances[row] == 0 || (prediction.upper[row] >= support.range().lower &&
                                  prediction.lower[row] <= support.range().upper)) {
        clamp_row(prediction, row, support.range());
        const auto [lower, upper] =
            support.snapped({prediction.lower[row], prediction.upper[row]}, prediction.mean[row]);
        prediction.lower[row] = lower;
        prediction.upper[row] = upper;
      }
    }
    clamp_row(prediction, row, ensemble_.settings().bounds);
  }
  if (doubtful > 0) {
    prediction.warnings.push_back(
        {"beyond_rows", text("At ", doubtful, " of the ", x.rows(),
                             " points, the prediction is far from every row, and may be wrong by "
                             "more than its interval says. Add rows near them.")});
  }
  return prediction;
}

}  // namespace bquad::detail
