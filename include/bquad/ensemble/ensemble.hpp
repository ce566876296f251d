#pragma once

// The average of the members in the user's units, with what no member can know of the rows and the
// measure. docs/formulas.md describes it.

#include <bquad/ensemble/average.hpp>
#include <bquad/ensemble/categories.hpp>
#include <bquad/ensemble/table.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace bquad::detail {

class Ensemble {
 public:
  /// `question` is the one that the members were made for, and that `answers` answer.
  Ensemble(Table table, std::vector<Answer> answers, Question& question, Settings settings);

  /// From what those of another were, which asks nothing of its members.
  Ensemble(Table table, Settings settings, Average average, const AnyMeasure& measure,
           FitSummary fit, double fitted_sd, Estimate integral);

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

using Ensembles = std::vector<std::shared_ptr<const Ensemble>>;

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/ensemble/ensemble.ipp>
#endif
