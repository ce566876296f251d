#pragma once

#include <algorithm>
#include <bquad/analysis/constants.hpp>
#include <bquad/analysis/indices/shapley.hpp>
#include <bquad/analysis/output/output.hpp>
#include <bquad/analysis/output/plain_sample.hpp>
#include <bquad/analysis/output/statistic.hpp>
#include <bquad/core/errors.hpp>
#include <bquad/core/finite.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/numerics/functions/special.hpp>
#include <cmath>
#include <utility>
#include <vector>

namespace bquad::detail {

BQUAD_INLINE Output::Output(const FittedFunction& function)
    : function_(function),
      shared_mean_(
          [this] { return shared_new<const MeanLaw>(function_, function_.shared_points()); }),
      fine_mean_(
          [this] { return shared_new<const MeanLaw>(function_, function_.affordable_points(1)); }),
      shared_law_([this] { return shared_new<const OutputLaw>(function_, *shared_mean_(), true); }),
      tail_law_([this] { return shared_new<const OutputLaw>(function_, *shared_mean_(), false); }),
      fine_law_([this] {
        return function_.affordable_points(1) == function_.shared_points()
                   ? tail_law_()
                   : shared_new<const OutputLaw>(function_, *fine_mean_(), false);
      }),
      predictor_([this] { return shared_new<const Predictor>(function_); }),
      model_variance_([this] { return find_model_variance(); }),
      support_([this] {
        return shared_new<const Support>(function_.table().y, function_.settings().bounds,
                                         function_.is_fair_sample());
      }),
      borrowed_([this] { return shared_new<const BorrowedLaw>(*predictor_(), *support_()); }),
      scatter_([this] {
        const Predictor& predictor = *predictor_();
        const double variance = square(predictor.relative_error());
        return shared_new<const Scatter>(predictor, variance > 0 ? noise_variance() / variance : 0);
      }),
      input_indices_(
          [this] { return group_statistics(function_, lone_inputs(function_.dimension())); }),
      shapley_effects_([this] { return shapley_statistics(function_); }) {}

BQUAD_INLINE const OutputLaw& Output::function_law(double tail) const {
  const auto shared = static_cast<double>(function_.shared_points());
  if (shared > 0 && tail >= tuning::least_shared_tail) {
    return *shared_law_();
  }
  return *(tail * shared >= tuning::least_shared_tail_points ? tail_law_ : fine_law_)();
}

BQUAD_INLINE double Output::explained_sd() const {
  return column_spreads(function_.mean_at(function_.scenario().probes()))[0];
}

BQUAD_INLINE double Output::find_model_variance() const {
  const Predictor& predictor = *predictor_();
  if (predictor.rows().size() > tuning::most_rows_probed) {
    return 0;
  }
  const double scale = function_.table().data.scale;
  double squares = 0;
  for (const double sd :
       predictor.predict(function_.scenario().probes().topRows(tuning::sd_probes)).sd) {
    squares += square(std::min(predictor.farthest_excess(0), sd) / scale);
  }
  return squares / tuning::sd_probes;
}

BQUAD_INLINE bool Output::is_unresolved() const {
  const Predictor& predictor = *predictor_();
  const Vector& y = function_.table().y;
  if (y.minCoeff() == y.maxCoeff()) {
    return false;
  }
  // A scenario may leave the output far less room to vary than the rows had.
  const double spread = function_.scenario().is_own() ? 1 : std::min(explained_sd(), 1.0);
  // On a grid, a model may predict every row and know nothing of what lies between.
  return predictor.relative_error() >
             std::max(spread * tuning::notable_error / std::sqrt(y.size()), tuning::exact_error) ||
         (!function_.is_fair_sample() && model_variance_() > 1);
}

BQUAD_INLINE bool Output::is_at_edge(double value) const {
  // The draws are of the integral's average, so its errors are the ones that ripple.
  const double error = function_.fit().leave_one_out_rmse;
  return error > tuning::exact_error &&
         support_()->depth(value) < tuning::edge_ripple * error * function_.table().data.scale;
}

BQUAD_INLINE double Output::noise_variance() const {
  const double held_out = square(predictor_()->relative_error());
  // A warped member's nugget understates noise that grows with the values.
  const double unfollowed = is_unresolved() ? held_out * predictor_()->noise_share() : 0;
  return std::min(std::max(function_.fit().noise_variance, unfollowed), held_out);
}

BQUAD_INLINE double Output::supported_tail() const {
  return tuning::least_expected_rows / static_cast<double>(predictor_()->rows().size());
}

BQUAD_INLINE Quantity Output::finished(Quantity borrowed, FunctionRef<Quantity()> drawn) const {
  if (!function_.is_fair_sample() || function_.measure().is_chain()) {
    const Quantity other = drawn();
    const Interval own = borrowed.interval();
    const Interval theirs = other.interval();
    const double value = borrowed.value;
    borrowed = quantity_within(value,
                               {value - std::hypot(value - own.lower, other.value - theirs.lower),
                                value + std::hypot(own.upper - value, theirs.upper - other.value)},
                               other.range());
  }
  borrowed.warnings = warnings_of_fit(function_);
  if (!function_.is_fair_sample() && model_variance_() > 1) {
    warn(
        borrowed.warnings,
        {"unvisited",
         "Between the rows, the model is less sure of the function than the values' own spread, so "
         "the interval is wide. Add rows at other values of the inputs."});
  }
  return borrowed;
}

BQUAD_INLINE Quantity Output::spread(bool with_scatter) const {
  const auto drawn = [&] { return function_law().spread(); };
  if (!with_scatter) {
    return drawn();
  }
  const Quantity answer = is_unresolved() ? finished(borrowed_()->spread(), drawn) : drawn();
  return function_.is_fair_sample() ? checked_spread(answer, function_.table().y) : answer;
}

BQUAD_INLINE Quantity Output::quantile(double probability, bool with_scatter) const {
  const auto drawn = [&] {
    return function_law(std::min(probability, 1 - probability)).quantile(probability);
  };
  if (!with_scatter) {
    return drawn();
  }
  Quantity answer = is_unresolved() ? Quantity() : drawn();
  if (is_unresolved() || is_at_edge(answer.value)) {
    answer = finished(borrowed_()->quantile(probability), drawn);
    if (std::min(probability, 1 - probability) < supported_tail()) {
      answer.warnings.push_back(beyond_rows(text("The quantile at ", probability, " lies in"),
                                            supported_tail(), function_));
    }
  }
  answer = answer.kept_within(function_.bounds());
  return function_.is_fair_sample() ? checked_quantile(answer, probability, function_.table().y)
                                    : answer;
}

BQUAD_INLINE Quantity Output::probability(double threshold, bool above, bool with_scatter) const {
  const auto drawn = [&] {
    const auto rough = [&](double sds) {
      return function_law()
          .probability(threshold + sds * function_.table().data.scale, above)
          .value;
    };
    const double share = rough(0);
    const double tail = std::min(share, 1 - share);
    // Where no shared point comes within an sd of the threshold, more points would find nothing.
    const bool is_remote = tail == 0 && rough(-1) == rough(1);
    return (is_remote ? function_law() : function_law(tail)).probability(threshold, above);
  };
  if (!with_scatter) {
    return drawn();
  }
  const Vector& y = function_.table().y;
  const Index past = std::count_if(y.data(), y.data() + y.size(), [=](double value) {
    return above ? value > threshold : value < threshold;
  });
  const bool is_reached = past > 0 && past < y.size();
  Quantity answer;
  if (is_unresolved() || is_at_edge(threshold)) {
    answer = finished(borrowed_()->probability(threshold, above), drawn);
    if (!is_reached && std::min(answer.value, 1 - answer.value) < supported_tail()) {
      answer.warnings.push_back(
          beyond_rows(text("The threshold ", threshold, " lies in"), supported_tail(), function_));
    }
  } else {
    answer = drawn();
  }
  if (!function_.is_fair_sample()) {
    return answer;
  }
  if (is_reached) {
    std::erase_if(answer.warnings, [](const Warning& each) { return each.code == "beyond_rows"; });
  }
  return checked_probability(answer, past, y.size());
}

BQUAD_INLINE Quantity Output::unexplained() const {
  const HeldOutRows& rows = predictor_()->rows();
  const double scale = function_.table().data.scale;
  const double variance = is_unresolved() ? square(borrowed_()->spread().value / scale)
                          : function_.scenario().is_own() ? 1
                                                          : square(explained_sd());
  Vector squares(rows.size());
  for (Index row = 0; row < rows.size(); ++row) {
    squares[row] = square(rows.error(row) / scale);
  }
  // What the model takes for its own error may be scatter too, and the other way about.
  const double noise = noise_variance();
  const double reach =
      std::hypot(normal_quantile(0.975) * column_spreads(squares)[0] / std::sqrt(rows.size()),
                 squares.mean() - noise);
  const double total = std::max({variance, noise, square(tuning::exact_error)});
  Quantity share =
      quantity_within(noise / total, {(noise - reach) / total, (noise + reach) / total}, {0, 1});
  share.warnings = warnings_of_fit(function_);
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
  require_points("x", x, function_.dimension());
  require_known_categories(x, function_.scenario().fitted_measure(),
                           function_.settings().input_names);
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
    clamp_row(prediction, row, function_.bounds());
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
