#include <filesystem>
#include <iostream>

#include "stream.hpp"
#include "terminal.hpp"

namespace programs {
namespace {

/// The samples' columns are matched to the inputs by name, or without a header by position.
bquad::detail::AnyMeasure sample_measure(const IntegrateJob& job, const Table& data,
                                         const Inputs& inputs) {
  Table table(job.samples_file, {.decimal_comma = job.columns.format.decimal_comma});
  const bool weighted = !job.weight_column.empty();
  ColumnOptions options{.format = {}, .inputs = {}, .targets = {}, .ignored = {}};
  if (table.has_header() && data.has_header()) {
    options.inputs = inputs.names();
  }
  std::vector<Index> weights;
  if (weighted) {
    weights.push_back(table.column(job.weight_column));
  }
  std::vector<Index> columns = Inputs(table, options, weights).columns();
  bquad::detail::require(std::ssize(columns) == inputs.size(), table.file_name(), " has ",
                         columns.size(), " columns of samples, but there are ", inputs.size(),
                         " inputs");
  columns.insert(columns.end(), weights.begin(), weights.end());
  const Matrix values = table.read_all(columns, 16 * most_values_held);
  bquad::detail::require(values.rows() > 0, table.file_name(), " has no rows");
  return bquad::detail::erase_measure(bquad::Samples(
      values.leftCols(inputs.size()), weighted ? bquad::Numbers(values.rightCols(1)) : 1));
}

Result integrate_in_memory(const Matrix& x, const Vector& y, const Method& method) {
  const bquad::detail::Solution solution = method.solve(x, y);
  const std::vector<Index> shown =
      bquad::detail::random_subset(x.rows(), std::min(x.rows(), most_plotted_rows), 0);
  using bquad::detail::select_rows;
  return {.target = {},
          .inputs = {},
          .estimate = solution.estimate,
          .plain_average = (y / static_cast<double>(y.size())).sum() * method.measure.mass,
          .x = select_rows(x, shown),
          .y = select_rows(y, shown),
          .held_out = select_rows(solution.leave_one_out.mean, shown),
          .predict = solution.predict};
}

void check_options(const IntegrateJob& job) {
  using bquad::detail::require;
  const ModelChoice& model = job.model;
  require(!job.measures.empty() || !job.samples_file.empty(),
          "give --measure, such as --measure 'uniform(0,1)', or --samples");
  require(!model.learn_frequencies || model.method == "ssbq",
          "--learn-frequencies needs --method ssbq");
  require(!model.size || model.method == "ssbq" || model.method == "nystrom",
          "--frequencies needs --method ssbq or nystrom");
  require(job.file != "-" || job.samples_file != "-",
          "only one of FILE and --samples can be standard input");
  if (!job.plot_file.empty()) {
    require_writable(job.plot_file);
    for (const std::string& input : {job.file, job.samples_file}) {
      std::error_code absent;
      require(!std::filesystem::equivalent(input, job.plot_file, absent),
              "--plot would overwrite the input file ", input);
    }
  }
}

std::vector<Result> integrate_table(const IntegrateJob& job) {
  Table table(job.file, job.columns.format);
  const std::vector<Index> targets = target_columns(table, job.columns, job.measures);
  const Inputs inputs(table, job.columns, targets);
  ProgressLine progress;
  const Method method{
      job.model,
      job.samples_file.empty() ? inputs.measure(job.measures) : sample_measure(job, table, inputs),
      {.noise_variance =
           job.noise_variance ? bquad::Numbers(*job.noise_variance) : bquad::Numbers(),
       .fixed_lengthscales = inputs.lengthscales(job.lengthscales),
       .seed = job.model.seed,
       .memory_budget = job.model.memory_budget,
       .progress = progress.callback()}};
  std::vector<Index> columns = inputs.columns();
  columns.insert(columns.end(), targets.begin(), targets.end());
  const Index most_rows = most_values_held / std::ssize(columns);
  Matrix block = table.read(columns, most_rows + 1);
  bquad::detail::require(block.rows() > 1, table.file_name(), " has ",
                         block.rows() == 0 ? "no rows" : "1 row",
                         " of numbers, but a fit needs at least 2");
  inputs.refuse_row_counters(block, job.measures);

  std::vector<Result> results;
  if (block.rows() > most_rows) {
    bquad::detail::require(method.can_stream(), table.file_name(), " has more than ", most_rows,
                           " rows, too many for --method ", job.model.method,
                           "; use auto, ssbq, nystrom or equispaced");
    results = integrate_stream(table, columns, std::move(block), method);
  } else {
    const Matrix x = block.leftCols(inputs.size());
    for (Index column = inputs.size(); column < block.cols(); ++column) {
      results.push_back(integrate_in_memory(x, block.col(column), method));
    }
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i].target = table.names()[targets[i]];
    results[i].inputs = inputs.names();
  }
  return results;
}

}  // namespace

void run(const IntegrateJob& job) {
  check_options(job);
  std::vector<Result> results = integrate_table(job);
  if (job.json) {
    std::cout << json_report(results);
  } else {
    for (const Result& result : results) {
      std::cout << text_report(result, job.true_value) << std::flush;
      print_warnings(result.estimate.warnings);
    }
  }
  if (!job.plot_file.empty()) {
    for (Result& result : results) {
      // In a stream no row has any pull on its own fitted value.
      result.held_out =
          result.held_out.size() > 0 ? result.held_out : result.predict(result.x).mean;
    }
    replace_file(job.plot_file, svg_plot(results, job.true_value));
  }
}

}  // namespace programs
