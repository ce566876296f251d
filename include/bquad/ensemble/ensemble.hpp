#pragma once

// The default model, from the user's table to answers in the user's units. docs/formulas.md
// describes it. The steps are `propose_hypotheses`, `fit_members` and `Average`.

#include <bquad/ensemble/average.hpp>
#include <bquad/ensemble/categories.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

/// The rows that a model was fitted to.
struct Table {
  /// Checks and standardises them.
  Table(const Points& points, const ConstBlock& values, const AnyMeasure& measure,
        const Settings& settings);

  /// Without the copies of noise-free rows.
  Observations data;
  /// For each of the user's rows, its place in `data`.
  std::vector<Index> places;
  /// The user's values.
  Vector y;
  /// The mean of the stated noise, in the units of `data`. It is left out of `data` if negligible.
  std::optional<double> stated_noise;
  /// About what else was given with the rows.
  std::vector<Warning> warnings{};
};

/// The members, with exact solvers on at most so many of the rows.
std::vector<Answer> fit_pilots(const Observations& data, Index most_rows, Question& question,
                               const Settings& settings);

/// Every member that the table's values and gradients give.
std::vector<Answer> fit_table(Table& table, Question& question, const Settings& settings);

class Ensemble {
 public:
  /// `question` is the one that the members were made for, and that `answers` answer.
  Ensemble(Table table, std::vector<Answer> answers, Question& question, Settings settings);

  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] const Average& average() const { return average_; }
  [[nodiscard]] const AnyMeasure& measure() const { return measure_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const UnseenCategories& unseen_categories() const { return unseen_categories_; }
  /// In the units of the table's `data`.
  [[nodiscard]] const FitSummary& fit() const { return fit_; }
  [[nodiscard]] Index dimension() const { return table_.data.x.cols(); }

  [[nodiscard]] const Estimate& integral() const { return integral_; }
  [[nodiscard]] Estimate integral(const AnyMeasure& other) const;

  /// The part of its sd that is about the function where there are rows, in the units of `data`.
  [[nodiscard]] double fitted_sd() const { return fitted_sd_; }

  /// The integral by one member alone.
  [[nodiscard]] Estimate member_integral(Index place) const;

  [[nodiscard]] Prediction leave_one_out() const;

 private:
  [[nodiscard]] std::vector<Index> summary_rows() const;
  [[nodiscard]] Average weighted(std::vector<Answer> answers) const;
  [[nodiscard]] Prediction mixture_at(const Points& x) const;
  [[nodiscard]] Prediction held_out(const std::vector<Index>& rows) const;
  [[nodiscard]] FitSummary fit_summary() const;
  [[nodiscard]] Estimate estimate_from(const Average& average, Question& question) const;

  /// Adds what is unknown because of the measure, and restores the user's units.
  [[nodiscard]] Estimate finished(Estimate estimate, const Question& question) const;

  Table table_;
  Settings settings_;
  Average average_;
  AnyMeasure measure_;
  UnseenCategories unseen_categories_;
  FitSummary fit_;
  double fitted_sd_ = 0;
  Estimate integral_;
};

std::shared_ptr<const Ensemble> fit_ensemble(const Points& x, const ConstBlock& y,
                                             const AnyMeasure& measure, const Settings& settings);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/ensemble.ipp>
#endif
