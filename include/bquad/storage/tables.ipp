#pragma once

#include <algorithm>
#include <array>
#include <bquad/ensemble/records/kernels.hpp>
#include <bquad/storage/tables.hpp>
#include <limits>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace bquad::detail {

/// In the order of `Method`.
inline constexpr std::array<std::string_view, 10> stored_method_names{
    "automatic",   "analytic",          "separable",       "fft",     "fft_pchip",
    "monte_carlo", "quasi_monte_carlo", "sparse_spectrum", "nystrom", "equispaced"};

inline Record choice_record(const ModelChoice& model, Index dimension) {
  Record record{
      {"method", std::string(stored_method_names.at(static_cast<std::size_t>(model.method)))},
      {"learn_frequencies", model.learn_frequencies}};
  record =
      model.kernel ? record.with("kernel", kernel_record(model.kernel->erased(dimension))) : record;
  record = model.tolerance ? record.with("tolerance", *model.tolerance) : record;
  return model.rank ? record.with("rank", *model.rank) : record;
}

inline ModelChoice load_choice(const Record& record, Index dimension) {
  const auto* method =
      std::find(stored_method_names.begin(), stored_method_names.end(), record["method"].words());
  require(method != stored_method_names.end(), "its method is of no known kind");
  ModelChoice model{.method = static_cast<Method>(method - stored_method_names.begin()),
                    .learn_frequencies = record["learn_frequencies"].flag()};
  if (record.has("kernel")) {
    model.kernel = NamedKernel(load_kernel(record["kernel"], dimension));
  }
  if (record.has("tolerance")) {
    model.tolerance = record["tolerance"].number();
  }
  if (record.has("rank")) {
    model.rank = record["rank"].index(std::numeric_limits<int>::max());
  }
  return model;
}

BQUAD_INLINE Record table_record(const Table& table, const Settings& settings) {
  const FitOptions& fit = settings.fit;
  const auto fixed_record = [](const auto& fixed) {
    return Record{{"axis", fixed.first}, {"lengthscale", fixed.second}};
  };
  return {{"x", table.x()},
          {"y", table.y},
          {"noise_variance", fit.noise_variance.values()},
          {"gradients", settings.gradients},
          {"failed_points", settings.failed_points},
          {"input_names",
           record_each(settings.input_names, [](const std::string& name) { return Record(name); })},
          {"lower_bound", settings.bounds.lower},
          {"upper_bound", settings.bounds.upper},
          {"fixed_lengthscales", record_each(fit.fixed_lengthscales, fixed_record)},
          {"seed", std::to_string(fit.seed)},  // a double would round it
          {"memory_budget", fit.memory_budget},
          {"model", choice_record(settings.model, table.data.x.cols())}};
}

BQUAD_INLINE GivenTable load_table(const Record& record, Index dimension,
                                   std::size_t memory_budget) {
  const Vector& y = record["y"].numbers();
  const double budget = require_positive("memory_budget", record["memory_budget"].number());
  IntegrateOptions options;
  options.memory_budget = budget < static_cast<double>(memory_budget)
                              ? static_cast<std::size_t>(budget)
                              : memory_budget;
  options.model = load_choice(record["model"], dimension);
  options.failed_points = record["failed_points"].matrix();
  options.gradients = record["gradients"].matrix();
  options.bounds = {record["lower_bound"].value(), record["upper_bound"].value()};
  if (const Vector& noise = record["noise_variance"].numbers(); noise.size() > 0) {
    options.noise_variance = noise;
  }
  for (const Record& name : record["input_names"].items()) {
    options.input_names.push_back(name.words());
  }
  for (const Record& fixed : record["fixed_lengthscales"].items()) {
    options.fixed_lengthscales[fixed["axis"].index(dimension)] = fixed["lengthscale"].number();
  }
  std::istringstream seed(record["seed"].words());
  seed.imbue(std::locale::classic());
  require(static_cast<bool>(seed >> options.seed), "\"seed\" must be a whole number");
  return {record["x"].matrix(y.size(), dimension), y, options};
}

}  // namespace bquad::detail
