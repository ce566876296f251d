#pragma once

// The one rule that weights the members, and the moments of their mixture.

#include <bquad/core/function_ref.hpp>
#include <bquad/ensemble/guards/guards.hpp>
#include <vector>

namespace bquad::detail {

/// A power of each sd, as a multiple of the greatest weight.
Vector relative_weights(const Vector& sds);

/// How much a member with each weight adds to the variance by disagreeing, in proportion.
Vector dissent_for(const Vector& weights);

/// The mean and sds of a mixture, with the rest from its heaviest part.
Estimate mixture_of(const std::vector<Estimate>& parts, const Vector& weights,
                    const Vector& dissent);

class Average {
 public:
  /// Weights each member by a power of its sd, and puts the heaviest first. `dissent` is that of an
  /// earlier average of the same answers.
  explicit Average(std::vector<Answer> answers, const Vector& dissent = {});

  /// A member that predicts the rows better than the heaviest may have the larger sd only because
  /// it sees more, so its dissent counts for more. `error_of` sums its absolute held-out errors.
  void credit_predictions(FunctionRef<double(const Member&)> error_of);

  /// The same members and weights, with their answers to another question.
  [[nodiscard]] Average asked(Question& question) const;

  [[nodiscard]] Index size() const { return weights_.size(); }
  [[nodiscard]] const std::vector<Answer>& answers() const { return answers_; }
  [[nodiscard]] const Vector& weights() const { return weights_; }

  /// How much each member's squared distance from the average adds to the variance.
  [[nodiscard]] Vector dissent_weights() const { return dissent_weights_ / dissent_weights_.sum(); }

  /// The place of the heaviest member with lengthscales, which is kept for them however light it
  /// is. The heaviest of all, if there is none.
  [[nodiscard]] Index leading_kernel() const;

  /// The integral's mean and sds, with the heaviest member's warnings and degrees of freedom.
  [[nodiscard]] Estimate integral() const;

  /// The sd that the integral would have if the members agreed.
  [[nodiscard]] double agreed_sd() const;

  /// The mean and sd of the mixture of what `of` gives for each member.
  [[nodiscard]] Prediction mixture(FunctionRef<Prediction(const Member&)> of) const;

 private:
  [[nodiscard]] std::vector<Estimate> estimates() const;

  std::vector<Answer> answers_;
  Vector weights_;
  Vector dissent_weights_;
};

/// The norm of the held-out errors of the member with the least sd.
double held_out_error(const std::vector<Answer>& answers, const Observations& all);

/// Both kinds of member, less the plain ones that the best of those with more to go on supersedes.
std::vector<Answer> with_better_informed(std::vector<Answer> plain,
                                         const std::vector<Answer>& informed,
                                         const Observations& all);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/average.ipp>
#endif
