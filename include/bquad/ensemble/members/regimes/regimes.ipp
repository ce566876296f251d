#pragma once

#include <algorithm>
#include <array>
#include <bquad/core/columns.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/constants.hpp>
#include <bquad/ensemble/members/kernel.hpp>
#include <bquad/ensemble/members/regimes/regime_process.hpp>
#include <bquad/ensemble/members/regimes/regimes.hpp>
#include <bquad/ensemble/members/trends.hpp>
#include <bquad/ensemble/records/kernels.hpp>
#include <bquad/ensemble/search/pace.hpp>
#include <bquad/models/exact.hpp>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace bquad::detail {

inline RegimeProcess::Rows rows_beside(double threshold, const Vector& y) {
  RegimeProcess::Rows rows;
  for (Index row = 0; row < y.size(); ++row) {
    rows[y[row] > threshold ? 1 : 0].push_back(row);
  }
  return rows;
}

class RegimesPrior final : public Prior {
 public:
  RegimesPrior(double threshold, std::array<SharedPrior, 2> sides, Boundary boundary)
      : threshold_(threshold), sides_(std::move(sides)), boundary_(std::move(boundary)) {}

  [[nodiscard]] std::shared_ptr<const Process> posterior(Observations data,
                                                         const AnyMeasure& measure,
                                                         Solver /*solver*/,
                                                         const Settings& settings) const override {
    const RegimeProcess::Rows rows = rows_beside(threshold_, data.y);
    RegimeProcess::Pair regimes;
    for (const int side : {0, 1}) {
      regimes[side] =
          sides_[side]->posterior(data.rows(rows[side]), measure, Solver::exact, settings);
    }
    return shared_new<const RegimeProcess>(std::move(data), rows, regimes, boundary_, measure,
                                           settings.fit.seed);
  }

  [[nodiscard]] Record record() const override {
    return {{"family", "regimes"},
            {"threshold", threshold_},
            {"lower", sides_[0]->record()},
            {"upper", sides_[1]->record()},
            {"kernel", kernel_record(boundary_.kernel)},
            {"noise", boundary_.noise},
            {"rows", boundary_.rows},
            {"site_means", boundary_.site_means},
            {"site_variances", boundary_.site_variances}};
  }

 private:
  double threshold_;
  std::array<SharedPrior, 2> sides_;
  Boundary boundary_;
};

BQUAD_INLINE SharedPrior load_regimes_prior(const Record& record, const Loading& loading) {
  const double threshold = record["threshold"].number();
  const RegimeProcess::Rows rows = rows_beside(threshold, loading.data.y);
  const std::vector<Index> sites = record["rows"].indices(loading.data.size());
  const Index count = std::ssize(sites);
  require(!rows[0].empty() && !rows[1].empty() && count > 0 && count <= loading.data.size() &&
              !loading.data.has_gradients(),
          "a member's regimes do not suit its rows");
  require_gram_memory(loading.data.size(), 1, loading.settings.fit.memory_budget);
  std::array<SharedPrior, 2> sides;
  for (const int side : {0, 1}) {
    sides[side] = loading.load_prior(
        record[side == 0 ? "lower" : "upper"],
        {loading.data.rows(rows[side]), loading.measure, loading.settings, {}, loading.load_prior});
  }
  const Boundary boundary{load_kernel(record["kernel"], loading.measure.dimension),
                          require_positive("noise", record["noise"].number()), sites,
                          record["site_means"].numbers(count),
                          record["site_variances"].numbers(count)};
  return shared_new<const RegimesPrior>(threshold, sides, boundary);
}

/// The middle of the widest gap in the values that has enough rows on each side, if it is wide.
inline std::optional<double> regime_threshold(const Observations& data) {
  std::vector<double> sorted(data.y.begin(), data.y.end());
  std::sort(sorted.begin(), sorted.end());
  const Index fewest = data.x.cols() + tuning::spare_plateau_rows;
  double widest = tuning::least_regime_gap;
  std::optional<double> threshold;
  for (Index above = fewest; above <= data.size() - fewest; ++above) {
    if (const double gap = sorted[above] - sorted[above - 1]; gap > widest) {
      widest = gap;
      threshold = sorted[above] - gap / 2;
    }
  }
  return threshold;
}

BQUAD_INLINE void add_regimes(Fitting& fitting) {
  const Settings settings = paced_between(fitting.settings, 1, 1);
  const Observations& data = fitting.table.data;
  const std::optional<double> threshold =
      settings.use.regimes ? regime_threshold(data) : std::nullopt;
  const std::optional<double> rival_error = threshold ? error_to_beat(fitting) : std::nullopt;
  if (!threshold || !rival_error) {
    return;
  }
  const SharedMap scores = normal_scores(fitting.question.measure(), data.x);
  const SharedMap map = scores ? scores : input_map(fitting.question.measure());
  const Observations mapped = map->mapped(data);
  const auto labels = view_of(
      {mapped.x,
       tabulate(data.size(), [&](Index row) { return data.y[row] > *threshold ? 1.0 : -1.0; }),
       {},
       true},
      *map);
  const std::optional<Boundary> boundary = find_boundary(labels, settings.fit);
  if (!boundary) {
    return;
  }
  const RegimeProcess::Rows rows = rows_beside(*threshold, data.y);
  std::array<SharedPrior, 2> sides;
  for (const int side : {0, 1}) {
    const Observations own = mapped.rows(rows[side]);
    sides[side] =
        own.y.minCoeff() == own.y.maxCoeff()
            ? constant_prior(map->measure())
            : kernel_prior(most_likely_kernel(own, map->measure(), labels->spreads, settings.fit));
  }
  add_if_better({map, {}, shared_new<const RegimesPrior>(*threshold, sides, *boundary)},
                *rival_error, fitting);
}

}  // namespace bquad::detail
