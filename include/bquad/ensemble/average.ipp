#pragma once

#include <algorithm>
#include <bquad/ensemble/average.hpp>
#include <bquad/ensemble/constants.hpp>
#include <cmath>
#include <memory>
#include <utility>

namespace bquad::detail {

BQUAD_INLINE Average::Average(std::vector<Answer> answers) : answers_(std::move(answers)) {
  std::stable_sort(answers_.begin(), answers_.end(),
                   [](const Answer& a, const Answer& b) { return a.estimate.sd < b.estimate.sd; });
  const auto weight_of =
      [least = std::max(answers_.front().estimate.sd, square(epsilon))](const Answer& answer) {
        return std::pow(least / std::max(answer.estimate.sd, least), tuning::weight_power);
      };
  const std::shared_ptr<const Member> kept = answers_[leading_kernel()].member;
  std::erase_if(answers_, [&](const Answer& answer) {
    return weight_of(answer) < tuning::least_weight && answer.member != kept;
  });
  weights_.resize(std::ssize(answers_));
  std::transform(answers_.begin(), answers_.end(), weights_.begin(), weight_of);
  weights_ = (weights_.array() < tuning::least_weight).select(0, weights_);
  dissent_weights_ = weights_.array().pow(tuning::dissent_power / tuning::weight_power);
  weights_ /= weights_.sum();
}

BQUAD_INLINE void Average::credit_predictions(
    const std::function<double(const Member&)>& error_of) {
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
    return answer.member->hypothesis.kernel() != nullptr && !answer.member->plateau;
  });
  return found == answers_.end() ? 0 : found - answers_.begin();
}

BQUAD_INLINE Estimate Average::integral() const {
  Estimate result = answers_.front().estimate;
  result.mean = mean_of([](const Estimate& each) { return each.mean; });
  const Vector shares = dissent_weights();
  double dissent = 0;
  for (Index i = 0; i < size() && weights_[i] > 0; ++i) {
    dissent += shares[i] * square(answers_[i].estimate.mean - result.mean);
  }
  result.sd = std::sqrt(square(agreed_sd()) + dissent);
  result.numerical_error =
      std::sqrt(mean_of([](const Estimate& each) { return square(each.numerical_error); }));
  result.model_sd = std::sqrt(mean_of([](const Estimate& each) { return square(each.model_sd); }));
  return result;
}

BQUAD_INLINE double Average::agreed_sd() const {
  return std::sqrt(mean_of([](const Estimate& each) { return square(each.sd); }));
}

BQUAD_INLINE Prediction Average::mixture(const std::function<Prediction(const Member&)>& of) const {
  Prediction first = of(*answers_.front().member);
  // About the heaviest member's mean, so that no digits cancel.
  Vector shift = Vector::Zero(first.mean.size());
  Vector squares = weights_[0] * first.sd.cwiseAbs2();
  for (Index i = 1; i < size() && weights_[i] > 0; ++i) {
    const Prediction each = of(*answers_[i].member);
    shift += weights_[i] * (each.mean - first.mean);
    squares += weights_[i] * (each.sd.cwiseAbs2() + (each.mean - first.mean).cwiseAbs2());
  }
  return {first.mean + shift, (squares - shift.cwiseAbs2()).cwiseMax(0).cwiseSqrt()};
}

BQUAD_INLINE double Average::mean_of(const std::function<double(const Estimate&)>& term) const {
  double total = 0;
  for (Index i = 0; i < size() && weights_[i] > 0; ++i) {
    total += weights_[i] * term(answers_[i].estimate);
  }
  return total;
}

}  // namespace bquad::detail
