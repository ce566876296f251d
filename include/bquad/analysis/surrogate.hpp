#pragma once

#include <bquad/analysis/quantity.hpp>
#include <bquad/ensemble/fitted_model.hpp>
#include <bquad/kernels/radial.hpp>
#include <bquad/measures/run_time.hpp>
#include <bquad/models/estimate.hpp>
#include <bquad/operators/automatic.hpp>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bquad {

namespace detail {

class FittedFunction;
class Output;

}  // namespace detail

/// What has been learned of a function from its values: a weighted average of models, which stands
/// in for the function and knows how wrong it may be. `fit` makes one. It refers to nothing of the
/// caller's, copies are cheap, and any number of threads may use one.
///
/// Its answers about values describe the output of a new run, with all the scatter that the model
/// cannot resolve. Only noise that was stated in the options is left out.
class Surrogate {
 public:
  /// For the library's use; call `fit`.
  explicit Surrogate(detail::FittedModel model);
  Surrogate(std::shared_ptr<const detail::FittedFunction> function, bool without_noise);

  /// The integral over the measure that was given to `fit`.
  [[nodiscard]] Estimate integral() const;

  /// The integral over another measure, by the same models with the same weights. It warns if the
  /// rows do not cover that measure. Throws `std::invalid_argument` if its dimension differs.
  template <Measure M>
  [[nodiscard]] Estimate integral(const M& other) const {
    return under(other).integral();
  }

  /// The same fit, answering every question for inputs that follow another measure. Its answers
  /// warn if the rows do not cover that. Throws `std::invalid_argument` if its dimension differs.
  template <Measure M>
  [[nodiscard]] Surrogate under(const M& other) const {
    Automatic::check<Rbf, M>();
    return under_erased(detail::erase_measure(other));
  }

  /// The same fit, answering with one input, counting from 0, held at this value. Any inputs that
  /// are correlated with it follow their conditional law. It stays held in `under`, `difference`
  /// and further calls of this. The answers warn `beyond_rows` if no row is near the value.
  ///
  /// Throws `std::invalid_argument` if there is no such input, or its law never takes the value;
  /// and `Unsupported` if the measure, such as `Samples`, does not say how the other inputs follow
  /// it.
  [[nodiscard]] Surrogate given(Index input, double value) const;

  /// The mean under `a` less that under `b`. The fit errs much alike under two close measures, so
  /// this is far better known than either mean. Both need a mass of 1.
  template <Measure A, Measure B>
  [[nodiscard]] Estimate difference(const A& a, const B& b) const {
    return under(a).mean_less(under(b));
  }

  /// Independent draws of the function beneath any scatter: a row for each draw, and a column for
  /// each row of `x`. The time grows as the cube of those. Throws as `predict` does, and
  /// `OverBudget`.
  [[nodiscard]] Matrix draws(const detail::Points& x, Index count, std::uint64_t seed = 0) const;

  /// The same fit, answering for the function beneath the scatter: the mean of many runs at a
  /// point.
  [[nodiscard]] Surrogate without_noise() const;

  /// The output of a new run at each row of `x`. It warns `beyond_rows` if some are far from the
  /// rows. Throws `std::invalid_argument` if `x` has the wrong number of columns or is not finite.
  [[nodiscard]] Prediction predict(const detail::Points& x) const;

  /// Each of `y()` as the other rows predict it, with an sd that includes the noise.
  [[nodiscard]] Prediction leave_one_out() const;

  /// The sd of the output when the inputs follow the measure: how much it varies,
  /// and not how well its mean is known.
  ///
  /// The first of this and the next three to be called costs about as much as a small fit, and the
  /// others next to nothing. All questions from here to `main_effect` throw `Unsupported` unless
  /// the measure's mass is 1.
  [[nodiscard]] Quantity spread() const;

  /// The value that the output stays below with this probability. Throws `std::invalid_argument`
  /// unless that is strictly between 0 and 1. In a tail that the rows do not reach, this and the
  /// next two warn `beyond_rows`.
  [[nodiscard]] Quantity quantile(double probability) const;

  /// The probability of a value strictly above the threshold, or strictly below it. They throw
  /// `std::invalid_argument` unless it is finite.
  [[nodiscard]] Quantity probability_above(double threshold) const;
  [[nodiscard]] Quantity probability_below(double threshold) const;

  /// Which inputs matter. The rows may be of any design. Throws `Unsupported` unless the measure's
  /// inputs are independent; `shapley` serves any.
  [[nodiscard]] Sensitivity sensitivity() const;

  /// The same for each group of inputs, such as `{{0, 1}, {2}}`: the share that they explain
  /// together, and the share in which any of them takes part. Groups may overlap. Throws
  /// `std::invalid_argument` if one is empty, or names an input twice or one that is not there.
  [[nodiscard]] Sensitivity sensitivity(const std::vector<std::vector<Index>>& groups) const;

  /// Each input's fair share of the output's variance. With `Sensitivity::unexplained` they sum to
  /// 1, whether or not the inputs are independent. An input that the function ignores still earns a
  /// share if it tells of others that matter.
  [[nodiscard]] std::vector<Quantity> shapley() const;

  /// How the function depends on one input, counting from 0: its mean over the others, when that
  /// input is held at each of these values. Throws `Unsupported` unless the inputs are independent,
  /// and `std::invalid_argument` if there is no such input or a value is not finite.
  [[nodiscard]] std::vector<Quantity> main_effect(Index input, const Numbers& values) const;

  /// The models in the average, the heaviest first. A scenario, an output of a curve and a derived
  /// output each list one model, which is the whole.
  [[nodiscard]] std::vector<MemberSummary> members() const;

  /// After `fit_levels`, what each level gives and where more runs would help most, in the order in
  /// which they were given. Otherwise empty.
  [[nodiscard]] std::vector<LevelSummary> levels() const;

  /// The points and the values that were given to `fit`; after `fit_stream`, a sample of them; and
  /// after `fit_levels`, the finest level's.
  [[nodiscard]] Matrix x() const;
  [[nodiscard]] const Vector& y() const;

  /// The measure that it answers for.
  [[nodiscard]] RunTimeMeasure measure() const;

  /// For the library's use. The first two throw `Unsupported` unless this is a fit of its own.
  [[nodiscard]] const detail::Ensemble& ensemble() const { return *model().ensemble(); }
  [[nodiscard]] const detail::FittedModel& model() const;
  [[nodiscard]] const detail::FittedFunction& function() const { return *function_; }
  [[nodiscard]] bool is_without_noise() const { return without_noise_; }

 private:
  [[nodiscard]] Surrogate under_erased(const detail::AnyMeasure& other) const;
  [[nodiscard]] Estimate mean_less(const Surrogate& other) const;

  [[nodiscard]] const detail::Output& output_for(std::string_view question) const;
  [[nodiscard]] bool has_scatter() const;
  [[nodiscard]] Quantity probability_past(double threshold, bool above) const;
  [[nodiscard]] Quantity unexplained() const;

  std::shared_ptr<const detail::FittedFunction> function_;
  std::shared_ptr<const detail::Output> output_;
  bool without_noise_;
};

}  // namespace bquad

#ifndef BQUAD_COMPILED
#include <bquad/analysis/surrogate.ipp>
#endif
