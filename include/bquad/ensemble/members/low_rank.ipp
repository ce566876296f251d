#pragma once

#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/members/low_rank.hpp>
#include <bquad/ensemble/records/estimates.hpp>
#include <bquad/ensemble/records/kernels.hpp>
#include <bquad/models/low_rank/fourier_basis.hpp>
#include <bquad/models/low_rank/nystrom.hpp>
#include <bquad/models/low_rank/process.hpp>
#include <bquad/models/solution.hpp>
#include <memory>
#include <string>
#include <utility>

namespace bquad::detail {

inline Record sums_record(const StreamedSums& streamed) {
  const auto& [gram, values, ones, count, weight, total, squares, shift] = streamed.sums;
  return {{"gram", gram},
          {"values", values},
          {"ones", ones},
          {"count", count},
          {"weight", weight},
          {"total", total},
          {"squares", squares},
          {"shift", shift},
          {"ridge", streamed.settings.ridge},
          {"learn_noise", streamed.settings.learn_noise},
          {"estimate", estimate_record(streamed.estimate)}};
}

inline StreamedSums load_sums(const Record& record, const LearnedBasis& learned,
                              const Observations& data) {
  const Sums sizes = summarise(*learned.basis, data.x.topRows(1), data.y.head(1), {});
  const auto positive = [&](const char* name) {
    return require_positive(name, record[name].number());
  };
  const Sums sums{record["gram"].numbers(sizes.gram.size()),
                  record["values"].numbers(sizes.values.size()),
                  record["ones"].numbers(sizes.ones.size()),
                  positive("count"),
                  positive("weight"),
                  record["total"].number(),
                  record["squares"].number(),
                  record["shift"].number()};
  return {sums,
          {learned.amplitude, record["ridge"].number(), true, record["learn_noise"].flag()},
          load_estimate(record["estimate"], data.x.cols())};
}

class LowRankPrior final : public Prior {
 public:
  LowRankPrior(LearnedBasis learned, Box bounds, double rows, std::optional<StreamedSums> streamed)
      : learned_(std::move(learned)),
        found_{learned_.basis->kernel},
        bounds_(std::move(bounds)),
        rows_(rows),
        streamed_(std::move(streamed)) {}

  [[nodiscard]] std::shared_ptr<const Process> posterior(Observations data,
                                                         const AnyMeasure& /*measure*/,
                                                         Solver /*solver*/,
                                                         const Settings& settings) const override {
    if (!streamed_) {
      return shared_new<const LowRankProcess>(learned_, std::move(data), settings.fit.progress);
    }
    const auto& [sums, regression_settings, estimate, regression] = *streamed_;
    return shared_new<const LowRankProcess>(
        regression ? regression
                   : shared_new<const Regression>(learned_.basis, sums, regression_settings),
        std::move(data), estimate);
  }

  [[nodiscard]] Record record() const override {
    const Basis& basis = *learned_.basis;
    const Record record{{"family", "low rank"},
                        {"basis", basis.name},
                        {"kernel", kernel_record(basis.kernel)},
                        {"points", basis.points},
                        {"factor", basis.factor()},
                        {"fitted_parameters", basis.fitted_parameters},
                        {"amplitude", learned_.amplitude},
                        {"ridge", learned_.ridge},
                        {"converged", learned_.converged},
                        {"lower", bounds_.lower},
                        {"upper", bounds_.upper},
                        {"rows", rows_}};
    return streamed_ ? record.with("sums", sums_record(*streamed_)) : record;
  }

  [[nodiscard]] const Hyperparameters* kernel() const override { return &found_; }

 private:
  LearnedBasis learned_;
  Hyperparameters found_;
  Box bounds_;
  double rows_;
  std::optional<StreamedSums> streamed_;
};

BQUAD_INLINE SharedPrior low_rank_prior(LearnedBasis learned, Box bounds, double rows,
                                        std::optional<StreamedSums> streamed) {
  return shared_new<const LowRankPrior>(std::move(learned), std::move(bounds), rows,
                                        std::move(streamed));
}

/// Inducing points and learned frequencies are stored, since rounding could change them. A grid of
/// frequencies is planned again.
inline std::shared_ptr<const Basis> load_basis(const Record& record, const BasisRequest& request,
                                               const Loading& loading) {
  const Settings& settings = loading.settings;
  const std::string& name = record["basis"].words();
  Matrix points = record["points"].matrix(Record::any_size, loading.measure.dimension);
  require_points("points", points, loading.measure.dimension);
  const Index count = require_at_least("the size of a basis", points.rows(), 1);
  if (name == "nystrom") {
    return nystrom_basis(request.kernel, std::move(points), record["factor"].matrix(count, count),
                         settings.rule(loading.measure));
  }
  if (name == "ssbq") {
    require_basis_memory(2 * count, request.memory_budget);
    const auto basis =
        shared_new<FourierBasis>(request.kernel, std::move(points), measure_centre(loading.measure),
                                 settings.feature_means_rule(loading.measure), Execution());
    basis->fitted_parameters = record["fitted_parameters"].index(basis->points.size() + 1);
    return basis;
  }
  const auto basis =
      settings.low_rank_recipe(loading.measure, require_positive("rows", record["rows"].number()))
          .basis(request);
  constexpr double rounding = 1e-9;
  require<UnknownMember>(
      basis->name == name && basis->points.rows() == count &&
          largest_magnitude(Matrix(basis->points - points)) <= rounding * largest_magnitude(points),
      "its basis has changed");
  return basis;
}

BQUAD_INLINE SharedPrior load_low_rank_prior(const Record& record, const Loading& loading) {
  const Index dimension = loading.measure.dimension;
  const Box bounds{record["lower"].numbers(dimension), record["upper"].numbers(dimension)};
  const Observations sample = loading.data.at_most(largest_sample, loading.settings.fit.seed);
  LearnedBasis learned{nullptr, require_positive("amplitude", record["amplitude"].number()),
                       record["ridge"].number(), record["converged"].flag()};
  learned.basis = load_basis(record,
                             {load_kernel(record["kernel"], dimension),
                              &sample,
                              bounds,
                              learned.ridge,
                              loading.settings.fit.memory_budget,
                              {},
                              learned.amplitude},
                             loading);
  return low_rank_prior(learned, bounds, record["rows"].number(),
                        record.has("sums")
                            ? std::optional(load_sums(record["sums"], learned, sample))
                            : std::nullopt);
}

BQUAD_INLINE void add_chosen_low_rank(Fitting& fitting) {
  const Settings& settings = fitting.settings;
  const Observations& all = fitting.table.data;
  if (!settings.is_low_rank() || is_constant(all)) {
    return;
  }
  const AnyMeasure& measure = fitting.question.measure();
  const Box bounds = bounding_box(all.x);
  const auto rows = static_cast<double>(all.size());
  const SharedPrior prior = low_rank_prior(
      settings.learn_basis(measure, all.at_most(largest_sample, settings.fit.seed), bounds, rows),
      bounds, rows);
  fitting.answers.push_back(
      fitting.question.answer(fitted({{input_map(measure), {}, prior},
                                      random_rows(all, all.size(), settings.fit.seed),
                                      Solver::low_rank},
                                     settings)));
}

}  // namespace bquad::detail
