#pragma once

#include <algorithm>
#include <bquad/analysis/curves/output_set.hpp>
#include <bquad/analysis/functions/derived_function.hpp>
#include <bquad/core/rows.hpp>
#include <bquad/core/shared.hpp>
#include <bquad/storage/fits.hpp>
#include <bquad/storage/outputs.hpp>
#include <bquad/storage/scenarios.hpp>
#include <string>
#include <utility>
#include <vector>

namespace bquad::detail {

/// The fits have checksums of their own, and are fitted again if they were changed.
inline std::string outputs_checksum(const Record& record) {
  const Record curves = record_each(record["curves"].items(), [](const Record& curve) {
    return Record::list({curve["columns"], curve["link"], curve["kernel"]});
  });
  return std::to_string(
      Record::list({record["measure"], record["x"], record["ys"], curves}).digest());
}

BQUAD_INLINE Record outputs_record(const Outputs& outputs) {
  const OutputFits& fits = outputs.set().fits();
  const Scenario& scenario = *outputs.set().scenario();
  const auto fit_record = [](const FittedModel& model) { return model_record(model, "shared"); };
  const auto curve_record = [&](const CurveFit& curve) {
    const Record kernel{{"is_smooth", curve.kernel.is_smooth},
                        {"lengthscales", curve.kernel.lengthscales},
                        {"nugget", curve.kernel.nugget}};
    return Record{{"columns", curve.outputs.columns},
                  {"link", static_cast<Index>(curve.outputs.link)},
                  {"kernel", kernel},
                  {"components", record_each(curve.leading, fit_record)}};
  };
  const Record separate = record_each(fits.separate, [&](const auto& each) {
    return fit_record(each.second).with("column", each.first);
  });
  const Record record{{"measure", measure_record(scenario.fitted_measure())},
                      {"x", fits.x},
                      {"ys", fits.ys},
                      {"bounds", Vector{{fits.bounds.lower, fits.bounds.upper}}},
                      {"stated_noise", fits.stated_noise},
                      {"without_noise", outputs.is_without_noise()},
                      {"scenario", scenario_record(scenario)},
                      {"separate", separate},
                      {"curves", record_each(fits.curves, curve_record)}};
  return record.with("checksum", outputs_checksum(record));
}

/// Throws unless the fit was made at the rows where this column has values.
inline void require_rows_of_column(const OutputFits& fits, Index column, const Matrix& fitted) {
  const Matrix x = select_rows(fits.x, rows_with_values(fits.ys.col(column)));
  require(x.rows() == fitted.rows() && x == fitted, "the fit of output ", column,
          " has other rows than its table");
}

inline CurveFit load_curve(const Record& record, const OutputFits& fits, const AnyMeasure& measure,
                           std::size_t memory_budget) {
  CurveFit curve;
  curve.outputs.columns = record["columns"].indices(fits.ys.cols());
  curve.outputs.link =
      static_cast<LinkKind>(record["link"].index(static_cast<Index>(LinkKind::logarithm) + 1));
  const Record& kernel = record["kernel"];
  curve.kernel.is_smooth = kernel["is_smooth"].flag();
  curve.kernel.lengthscales =
      require_each("a curve's lengthscales", kernel["lengthscales"].numbers(measure.dimension),
                   require_positive);
  curve.kernel.nugget = require_positive("a curve's nugget", kernel["nugget"].number());
  const std::vector<Record>& components = record["components"].items();
  require(!curve.outputs.columns.empty() && !components.empty() &&
              std::ssize(components) <= most_fitted_components(fits.x.rows()),
          "it has a curve of ", curve.outputs.columns.size(), " outputs with ", components.size(),
          " components");
  for (const Record& component : components) {
    curve.leading.push_back(load_model(component, measure, memory_budget));
    require_rows_of_column(fits, curve.outputs.columns.front(), curve.leading.back().x);
    require(is_normal(column_spreads(curve.leading.back().y)[0]),
            "a curve's component is constant");
  }
  const std::vector<Index> rows = rows_with_values(fits.ys.col(curve.outputs.columns.front()));
  for (const Index column : curve.outputs.columns) {
    require(rows_with_values(fits.ys.col(column)) == rows &&
                is_normal(column_spreads(select_rows(fits.ys.col(column), rows))[0]),
            "output ", column, " cannot be part of its curve");
  }
  return curve;
}

BQUAD_INLINE Outputs load_several_outputs(const Record& record, const AnyMeasure* given,
                                          std::size_t memory_budget) {
  require(record["checksum"].words() == outputs_checksum(record),
          "its table or its measure was changed after it was saved");
  const AnyMeasure measure = load_measure(record["measure"], given);
  OutputFits fits;
  fits.x = record["x"].matrix(Record::any_size, measure.dimension);
  fits.ys = record["ys"].matrix(fits.x.rows());
  require_memory_for_outputs(fits.ys, memory_budget);
  const Vector& bounds = record["bounds"].values(2);
  fits.bounds = {bounds[0], bounds[1]};
  fits.stated_noise = record["stated_noise"].number();
  std::vector<Index> columns;
  for (const Record& each : record["separate"].items()) {
    columns.push_back(each["column"].index(fits.ys.cols()));
    FittedModel model = load_model(each, measure, memory_budget);
    require_rows_of_column(fits, columns.back(), model.x);
    fits.separate.emplace(columns.back(), std::move(model));
  }
  for (const Record& each : record["curves"].items()) {
    fits.curves.push_back(load_curve(each, fits, measure, memory_budget));
    const std::vector<Index>& own = fits.curves.back().outputs.columns;
    columns.insert(columns.end(), own.begin(), own.end());
  }
  std::sort(columns.begin(), columns.end());
  require(!columns.empty() && columns == every_row(fits.ys.cols()), "it has ", fits.ys.cols(),
          " outputs, but not one fit for each");
  return as_saved(Outputs(shared_new<const OutputSet>(std::move(fits))), record, measure.dimension);
}

}  // namespace bquad::detail
