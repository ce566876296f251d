#pragma once

#include <algorithm>
#include <bquad/core/function_ref.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/ensemble/average.hpp>
#include <bquad/ensemble/constants.hpp>
#include <cmath>
#include <memory>
#include <utility>

namespace bquad::detail {

/// Leaves out the parts with no weight, whose numbers may be stale.
inline double weighted_mean(const std::vector<Estimate>& parts, const Vector& weights,
                            FunctionRef<double(const Estimate&)> term) {
  double total = 0;
  for (Index i = 0; i < weights.size(); ++i) {
    total += weights[i] > 0 ? weights[i] * term(parts[i]) : 0;
  }
  return total;
}

inline double root_mean_square(const std::vector<Estimate>& parts, const Vector& weights,
                               double Estimate::*spread) {
  return std::sqrt(
      weighted_mean(parts, weights, [&](const Estimate& each) { return square(each.*spread); }));
}

BQUAD_INLINE Vector relative_weights(const Vector& sds) {
  const double least = std::max(sds.minCoeff(), square(epsilon));
  return entrywise(
      sds, [&](double sd) { return std::pow(least / std::max(sd, least), tuning::weight_power); });
}

BQUAD_INLINE Vector dissent_for(const Vector& weights) {
  return entrywise(weights, [least = tuning::least_weight * weights.maxCoeff()](double weight) {
    return weight < least ? 0 : std::pow(weight, tuning::dissent_power / tuning::weight_power);
  });
}

BQUAD_INLINE Estimate mixture_of(const std::vector<Estimate>& parts, const Vector& weights,
                                 const Vector& dissent) {
  Estimate result = parts[std::max_element(weights.begin(), weights.end()) - weights.begin()];
  result.mean = weighted_mean(parts, weights, [](const Estimate& each) { return each.mean; });
  const double scatter = weighted_mean(parts, dissent / dissent.sum(), [&](const Estimate& each) {
    return square(each.mean - result.mean);
  });
  result.sd = std::sqrt(square(root_mean_square(parts, weights, &Estimate::sd)) + scatter);
  result.numerical_error = root_mean_square(parts, weights, &Estimate::numerical_error);
  result.model_sd = root_mean_square(parts, weights, &Estimate::model_sd);
  return result;
}

BQUAD_INLINE Average::Average(std::vector<Answer> answers, const Vector& dissent)
    : answers_(std::move(answers)) {
  sort_by(answers_, [](const Answer& each) { return each.estimate.sd; });
  const Vector relative = relative_weights(
      tabulate(std::ssize(answers_), [&](Index i) { return answers_[i].estimate.sd; }));
  const Index heavy =
      count_where(relative.size(), [&](Index i) { return relative[i] >= tuning::least_weight; });
  const Index kernel = leading_kernel();
  if (kernel > heavy) {
    answers_[heavy] = std::move(answers_[kernel]);
  }
  answers_.resize(kernel >= heavy ? heavy + 1 : heavy);
  weights_ = tabulate(std::ssize(answers_), [&](Index i) { return i < heavy ? relative[i] : 0; });
  dissent_weights_ = dissent.size() == size() ? dissent : dissent_for(weights_);
  weights_ /= weights_.sum();
}

BQUAD_INLINE void Average::credit_predictions(FunctionRef<double(const Member&)> error_of) {
  const double heaviest = error_of(*answers_.front().member);
  for (Index i = 1; i < size() && weights_[i] > 0; ++i) {
    // Where a guard has acted, held-out rows are known to flatter.
    if (const double error = error_of(*answers_[i].member);
        error < heaviest && answers_[i].guard == 0) {
      dissent_weights_[i] =
          std::min(dissent_weights_[i] * std::pow(heaviest / error, tuning::weight_power), 1.0);
    }
  }
}

BQUAD_INLINE Average Average::asked(Question& question) const {
  Average other = *this;
  for (Index i = 0; i < size(); ++i) {
    if (weights_[i] > 0) {
      other.answers_[i] = question.answer(answers_[i].member);
    }
  }
  return other;
}

BQUAD_INLINE Index Average::leading_kernel() const {
  const auto found = std::find_if(answers_.begin(), answers_.end(), [](const Answer& answer) {
    return answer.member->has_lengthscales();
  });
  return found == answers_.end() ? 0 : found - answers_.begin();
}

BQUAD_INLINE Estimate Average::integral() const {
  return mixture_of(estimates(), weights_, dissent_weights_);
}

BQUAD_INLINE double Average::agreed_sd() const {
  return root_mean_square(estimates(), weights_, &Estimate::sd);
}

BQUAD_INLINE Prediction Average::mixture(FunctionRef<Prediction(const Member&)> of) const {
  const Prediction first = of(*answers_.front().member);
  // About the heaviest member's mean, so that no digits cancel.
  Vector shift = Vector::Zero(first.mean.size());
  Vector squares = shift;
  for (Index i = 0; i < size() && weights_[i] > 0; ++i) {
    const Prediction each = i == 0 ? first : of(*answers_[i].member);
    for (Index row = 0; row < shift.size(); ++row) {
      const double gap = each.mean[row] - first.mean[row];
      shift[row] += weights_[i] * gap;
      squares[row] += weights_[i] * (square(each.sd[row]) + square(gap));
    }
  }
  return {first.mean + shift, tabulate(shift.size(), [&](Index row) {
            return std::sqrt(std::max(squares[row] - square(shift[row]), 0.0));
          })};
}

BQUAD_INLINE std::vector<Estimate> Average::estimates() const {
  std::vector<Estimate> each(answers_.size());
  std::transform(answers_.begin(), answers_.end(), each.begin(), std::mem_fn(&Answer::estimate));
  return each;
}

BQUAD_INLINE double held_out_error(const std::vector<Answer>& answers, const Observations& all) {
  const std::vector<Index> rows = all.rows_at_most(tuning::summary_rows, 0);
  const Vector values = select_rows(all.y, rows);
  return Vector(Average(answers).answers().front().member->held_out(all, rows).mean - values)
      .norm();
}

BQUAD_INLINE std::vector<Answer> with_better_informed(std::vector<Answer> plain,
                                                      const std::vector<Answer>& informed,
                                                      const Observations& all) {
  if (informed.empty()) {
    return plain;
  }
  const double least_sd = Average(informed).answers().front().estimate.sd;
  const double limit = tuning::superseding_gain * held_out_error(informed, all);
  std::erase_if(plain, [&](const Answer& each) {
    return each.estimate.sd > least_sd && held_out_error({each}, all) > limit;
  });
  plain.insert(plain.end(), informed.begin(), informed.end());
  return plain;
}

}  // namespace bquad::detail
