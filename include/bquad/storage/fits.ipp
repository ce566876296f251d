#pragma once

#include <bquad/analysis/functions/fitted_function.hpp>
#include <bquad/ensemble/records/estimates.hpp>
#include <bquad/fit.hpp>
#include <bquad/storage/fits.hpp>
#include <bquad/storage/measures.hpp>
#include <bquad/storage/members.hpp>
#include <bquad/storage/scenarios.hpp>
#include <string>
#include <utility>
#include <vector>

namespace bquad::detail {

/// Of all that the answers depend on.
inline std::string checksum_of(const Record& record) {
  return std::to_string(
      Record::list({record["measure"], record["tables"], record["members"]}).digest());
}

BQUAD_INLINE Record model_record(const FittedModel& model, const Record& measure) {
  Ensembles ensembles = model.cheaper;
  ensembles.push_back(model.ensemble());
  const auto member_record = [](const MemberSummary& each) {
    return Record{
        {"name", each.name}, {"weight", each.weight}, {"mean", each.mean}, {"sd", each.sd}};
  };
  const auto level_record = [](const LevelSummary& each) {
    return Record{{"mean", each.mean},
                  {"sd", each.sd},
                  {"variance_share", each.variance_share},
                  {"priority", each.priority}};
  };
  const Record record{
      {"measure", measure},
      {"tables",
       record_each(ensembles,
                   [](const auto& each) { return table_record(each->table(), each->settings()); })},
      {"costs", Numbers(model.costs).values()},
      {"rows_seen", model.integral.n},
      {"members",
       {{"version", members_version},
        {"integral", estimate_record(model.integral)},
        {"summaries", record_each(model.members, member_record)},
        {"levels", record_each(model.levels, level_record)},
        {"ensembles",
         record_each(ensembles, [](const auto& each) { return ensemble_record(*each); })}}}};
  return record.with("checksum", checksum_of(record));
}

BQUAD_INLINE Record surrogate_record(const Surrogate& surrogate) {
  require<Unsupported>(surrogate.function().model() != nullptr,
                       "neither a derived output, which holds a function of yours, nor one output "
                       "of a curve can be saved alone; save the Outputs that it came from");
  const Record record =
      model_record(surrogate.model(), measure_record(surrogate.ensemble().measure()))
          .with("without_noise", surrogate.is_without_noise());
  return surrogate.function().is_own_fit()
             ? record
             : record.with("scenario", scenario_record(surrogate.function().scenario()));
}

/// Each level's, with a cost if they are levels.
inline std::vector<GivenTable> load_tables(const Record& record, Index dimension,
                                           std::size_t memory_budget) {
  const Index costs = record["costs"].numbers().size();
  const std::vector<Record>& items = record["tables"].items();
  require(std::ssize(items) == std::max<Index>(costs, 1), "it has ", items.size(),
          " tables, but the other sizes imply ", std::max<Index>(costs, 1));
  std::vector<GivenTable> tables;
  tables.reserve(items.size());
  for (const Record& item : items) {
    tables.push_back(load_table(item, dimension, memory_budget));
  }
  return tables;
}

BQUAD_INLINE FittedModel load_stored_model(const Record& record, const AnyMeasure& measure,
                                           std::size_t memory_budget) {
  const std::vector<GivenTable> tables = load_tables(record, measure.dimension, memory_budget);
  const Record& members = record["members"];
  require<UnknownMember>(members["version"].number() == members_version,
                         "its members are of another version");
  const std::vector<Record>& stored = members["ensembles"].items();
  const Vector& costs = record["costs"].numbers(std::ssize(members["levels"].items()));
  require(stored.size() == tables.size(), "it has members for ", stored.size(),
          " tables, but the other sizes imply ", tables.size());
  Ensembles ensembles;
  for (std::size_t level = 0; level < tables.size(); ++level) {
    ensembles.push_back(load_ensemble(stored[level], tables[level], measure, ensembles));
  }
  FittedModel model{ready(ensembles.back()),
                    tables.back().x,
                    tables.back().y,
                    load_estimate(members["integral"], measure.dimension),
                    {},
                    {},
                    {costs.begin(), costs.end()},
                    {ensembles.begin(), ensembles.end() - 1}};
  for (const Record& each : members["summaries"].items()) {
    model.members.push_back(
        {each["name"].words(), each["weight"].number(), each["mean"].value(), each["sd"].value()});
  }
  for (const Record& each : members["levels"].items()) {
    model.levels.push_back({tables[model.levels.size()].y.size(), each["mean"].number(),
                            each["sd"].number(), each["variance_share"].value(),
                            each["priority"].value()});
  }
  return model;
}

inline FittedModel fitted_again(const Record& record, const AnyMeasure& measure,
                                std::size_t memory_budget, const char* cause) {
  const std::vector<GivenTable> tables = load_tables(record, measure.dimension, memory_budget);
  const GivenTable& last = tables.back();
  std::vector<Level> levels;
  for (const double cost : record["costs"].numbers()) {
    const auto& [x, y, options] = tables[levels.size()];
    levels.push_back({x, y, cost, options.noise_variance, options.gradients});
  }
  IntegrateOptions shared = last.options;
  shared.noise_variance = {};
  shared.gradients = Matrix();
  FittedModel model = (levels.empty() ? fit_surrogate(last.x, last.y, measure, last.options)
                                      : fit_level_surrogate(levels, measure, shared))
                          .model();
  const bool was_stream = record["rows_seen"].number() > static_cast<double>(last.y.size());
  warn(model.integral.warnings,
       {"refitted", text(cause, ", so it was fitted again to its ", last.y.size(), " rows",
                         was_stream ? ", which are only a sample of its stream" : "",
                         ". Its answers may differ from those that were saved. Save it again to "
                         "load it quickly.")});
  return model;
}

BQUAD_INLINE FittedModel load_model(const Record& record, const AnyMeasure& measure,
                                    std::size_t memory_budget) {
  try {
    FittedModel model = load_stored_model(record, measure, memory_budget);
    if (record["checksum"].words() == checksum_of(record)) {
      return model;
    }
  } catch (const UnknownMember&) {
    return fitted_again(record, measure, memory_budget,
                        "The fit has the models of another release");
  }
  return fitted_again(record, measure, memory_budget, "The fit was changed after it was saved");
}

BQUAD_INLINE Surrogate load_surrogate(const Record& record, const AnyMeasure* given,
                                      std::size_t memory_budget) {
  const AnyMeasure measure = load_measure(record["measure"], given);
  return as_saved(Surrogate(load_model(record, measure, memory_budget)), record, measure.dimension);
}

}  // namespace bquad::detail
