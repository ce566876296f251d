#pragma once

#include <bquad/ensemble/records/estimates.hpp>
#include <limits>

namespace bquad::detail {

BQUAD_INLINE Record warnings_record(const std::vector<Warning>& warnings) {
  return record_each(warnings, [](const Warning& warning) {
    std::vector<Index> remedies;
    for (const Remedy remedy : warning.advice.remedies) {
      remedies.push_back(static_cast<Index>(remedy));
    }
    return Record{{"code", warning.code},
                  {"message", warning.message},
                  {"finding", warning.advice.finding},
                  {"remedies", remedies},
                  {"plain_remedy", warning.advice.plain_remedy},
                  {"rows", std::vector<Index>(warning.rows.begin(), warning.rows.end())}};
  });
}

BQUAD_INLINE std::vector<Warning> load_warnings(const Record& record) {
  std::vector<Warning> warnings;
  for (const Record& item : record.items()) {
    const std::vector<Index> rows = item["rows"].indices(std::numeric_limits<Index>::max());
    Advice advice{item["finding"].words(), {}, item["plain_remedy"].words()};
    for (const Index remedy : item["remedies"].indices(static_cast<Index>(Remedy::nufft) + 1)) {
      advice.remedies.push_back(static_cast<Remedy>(remedy));
    }
    warnings.push_back(
        {item["code"].words(), item["message"].words(), advice, {rows.begin(), rows.end()}});
  }
  return warnings;
}

BQUAD_INLINE Record summary_record(const FitSummary& fit) {
  return {{"lengthscales", fit.lengthscales},
          {"signal_variance", fit.signal_variance},
          {"noise_variance", fit.noise_variance},
          {"leave_one_out_rmse", fit.leave_one_out_rmse},
          {"leave_one_out_coverage", fit.leave_one_out_coverage}};
}

BQUAD_INLINE FitSummary load_summary(const Record& record, Index dimension) {
  const Record& lengths = record["lengthscales"];
  return {lengths.values(lengths.values().size() == 0 ? 0 : dimension),
          record["signal_variance"].value(), record["noise_variance"].value(),
          record["leave_one_out_rmse"].value(), record["leave_one_out_coverage"].value()};
}

BQUAD_INLINE Record estimate_record(const Estimate& estimate) {
  return {{"mean", estimate.mean},
          {"sd", estimate.sd},
          {"numerical_error", estimate.numerical_error},
          {"model_sd", estimate.model_sd},
          {"degrees_of_freedom", estimate.degrees_of_freedom},
          {"n", estimate.n},
          {"kernel", estimate.kernel},
          {"method", estimate.method},
          {"fit", summary_record(estimate.fit)},
          {"warnings", warnings_record(estimate.warnings)},
          {"lower_bound", estimate.bounds.lower},
          {"upper_bound", estimate.bounds.upper}};
}

BQUAD_INLINE Estimate load_estimate(const Record& record, Index dimension) {
  return {record["mean"].number(),
          require_non_negative("sd", record["sd"].number()),
          record["numerical_error"].value(),
          record["model_sd"].value(),
          record["degrees_of_freedom"].value(),
          record["n"].index(std::numeric_limits<Index>::max()),
          record["kernel"].words(),
          record["method"].words(),
          load_summary(record["fit"], dimension),
          load_warnings(record["warnings"]),
          {record["lower_bound"].value(), record["upper_bound"].value()}};
}

}  // namespace bquad::detail
