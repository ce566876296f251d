#pragma once

#include <algorithm>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/ensemble/members/families.hpp>
#include <bquad/ensemble/records/estimates.hpp>
#include <bquad/ensemble/records/maps.hpp>
#include <bquad/models/exact.hpp>
#include <bquad/storage/members.hpp>
#include <utility>
#include <vector>

namespace bquad::detail {

/// Members share their subsets, which are stored once.
class MemberWriter {
 public:
  [[nodiscard]] Record member(const Member& member) {
    const auto& [map, warp, prior, plateau, optimism] = member.hypothesis;
    Record record{{"prior", prior->record()},
                  {"map", map_record(*map)},
                  {"warp",
                   {{"logarithmic", warp.logarithmic},
                    {"anchor", warp.anchor},
                    {"scale", warp.scale},
                    {"sign", warp.sign},
                    {"log_gap", warp.log_gap},
                    {"centre", warp.centre}}},
                  {"optimism", optimism},
                  {"subset", place_of(member.subset.get())},
                  {"solver", static_cast<Index>(member.solver)}};
    record = plateau ? record.with("plateau", *plateau) : record;
    record = member.on_subset ? record.with("on_subset", this->member(*member.on_subset)) : record;
    return member.auxiliary ? record.with("auxiliary", this->member(*member.auxiliary->member))
                            : record;
  }

  /// One that has all of so many rows lists none.
  [[nodiscard]] Record subsets(Index rows) const {
    return record_each(subsets_, [&](const Subset* subset) {
      return Record{{"rows", subset->rows == every_row(rows) ? std::vector<Index>() : subset->rows},
                    {"gradients", subset->data.gradients}};
    });
  }

 private:
  Index place_of(const Subset* subset) {
    const Index place = std::find(subsets_.begin(), subsets_.end(), subset) - subsets_.begin();
    if (place == std::ssize(subsets_)) {
      subsets_.push_back(subset);
    }
    return place;
  }

  std::vector<const Subset*> subsets_;
};

class MemberReader {
 public:
  MemberReader(const Record& subsets, const Observations& all, const AnyMeasure& measure,
               const Settings& settings, const Ensembles& cheaper)
      : measure_(measure), settings_(shared_new<const Settings>(settings)), cheaper_(cheaper) {
    for (double held = 0; const Record& item : subsets.items()) {
      std::vector<Index> rows = item["rows"].indices(all.size());
      rows = rows.empty() ? every_row(all.size()) : rows;
      held += static_cast<double>(rows.size()) * static_cast<double>(measure.dimension);
      require_memory("holding the members' rows", held,
                     std::max(settings.fit.memory_budget, default_memory_budget), "");
      Observations data = all.rows(rows);
      if (!item["gradients"].items().empty()) {
        data.gradients = item["gradients"].matrix(data.size(), measure.dimension);
      }
      subsets_.push_back(shared_new<const Subset>(Subset{std::move(rows), std::move(data)}));
    }
  }

  [[nodiscard]] SharedMember member(const Record& record) const {
    const Record& warp = record["warp"];
    Member member;
    member.hypothesis.map = load_map(record["map"], measure_);
    member.hypothesis.warp = {warp["logarithmic"].flag(), warp["anchor"].number(),
                              warp["scale"].number(),     warp["sign"].number(),
                              warp["log_gap"].value(),    warp["centre"].number()};
    if (record.has("plateau")) {
      member.hypothesis.plateau = record["plateau"].number();
    }
    member.hypothesis.optimism = record["optimism"].number();
    member.subset = subsets_[record["subset"].index(std::ssize(subsets_))];
    member.solver = static_cast<Solver>(record["solver"].index(static_cast<Index>(Solver::end)));
    const Observations data = member.warped_rows();
    require(data.size() > 0, "a member has no rows");
    member.hypothesis.prior = load_prior(
        record["prior"], {data, member.map().measure(), *settings_, cheaper_, load_prior});
    const bool is_factored =
        member.has_cubic_cost() && (member.solver == Solver::exact || data.has_gradients());
    require_gram_memory(is_factored ? data.count() : member.hypothesis.parameter_count(), 1,
                        settings_->fit.memory_budget);
    if (record.has("on_subset")) {
      member.on_subset = this->member(record["on_subset"]);
    }
    if (record.has("auxiliary")) {
      member.auxiliary.emplace(this->member(record["auxiliary"]), member.subset);
    }
    return fitted_when_needed(std::move(member), settings_);
  }

 private:
  const AnyMeasure& measure_;
  std::shared_ptr<const Settings> settings_;
  const Ensembles& cheaper_;
  std::vector<std::shared_ptr<const Subset>> subsets_;
};

BQUAD_INLINE Record ensemble_record(const Ensemble& ensemble) {
  MemberWriter writer;
  const Record answers = record_each(ensemble.average().answers(), [&](const Answer& answer) {
    return Record{{"member", writer.member(*answer.member)},
                  {"estimate", estimate_record(answer.estimate)},
                  {"guard", answer.guard},
                  {"level_variances", answer.level_variances}};
  });
  return {{"integral", estimate_record(ensemble.integral())},
          {"fitted_sd", ensemble.fitted_sd()},
          {"fit", summary_record(ensemble.fit())},
          {"warnings", warnings_record(ensemble.table().warnings)},
          {"dissent", ensemble.average().dissent_weights()},
          {"answers", answers},
          {"subsets", writer.subsets(ensemble.table().data.size())}};
}

BQUAD_INLINE std::shared_ptr<const Ensemble> load_ensemble(const Record& record,
                                                           const GivenTable& given,
                                                           const AnyMeasure& measure,
                                                           const Ensembles& cheaper) {
  const Index dimension = measure.dimension;
  const Settings settings(given.options);
  Table table(given.x, given.y, measure, settings);
  table.warnings = load_warnings(record["warnings"]);
  const MemberReader reader(record["subsets"], table.data, measure, settings, cheaper);
  std::vector<Answer> answers;
  for (const Record& item : record["answers"].items()) {
    answers.push_back({reader.member(item["member"]), load_estimate(item["estimate"], dimension),
                       item["guard"].number(), item["level_variances"].values(dimension)});
  }
  const Vector& dissent =
      record["dissent"].numbers(require_at_least("the number of members", std::ssize(answers), 1));
  require(dissent.minCoeff() >= 0 && dissent.maxCoeff() > 0 && dissent.maxCoeff() <= 1,
          "\"dissent\" must hold shares of 1");
  return shared_new<const Ensemble>(
      std::move(table), settings, Average(std::move(answers), dissent), measure,
      load_summary(record["fit"], dimension), record["fitted_sd"].number(),
      load_estimate(record["integral"], dimension));
}

}  // namespace bquad::detail
