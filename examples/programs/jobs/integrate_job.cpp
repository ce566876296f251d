#include <bquad/fit.hpp>
#include <iostream>
#include <utility>
#include <variant>

#include "jobs/evidence_job.hpp"
#include "jobs/integrate_checks.hpp"
#include "report/html_report.hpp"
#include "report/plots/plot.hpp"
#include "report/predictions.hpp"
#include "text/output_file.hpp"
#include "text/terminal.hpp"

namespace programs {
namespace {

bquad::IntegrateOptions fit_options(const IntegrateJob& job, const Inputs& inputs) {
  using bquad::Method;
  const std::map<std::string, Method> methods{
      {"auto", Method::automatic},        {"analytic", Method::analytic},
      {"separable", Method::separable},   {"fft", Method::fft},
      {"fft-pchip", Method::fft_pchip},   {"mc", Method::monte_carlo},
      {"qmc", Method::quasi_monte_carlo}, {"ssbq", Method::sparse_spectrum},
      {"nystrom", Method::nystrom},       {"equispaced", Method::equispaced}};
  const ModelFlags& model = job.model;
  return {
      .noise_variance = job.noise_variance ? bquad::Numbers(*job.noise_variance) : bquad::Numbers(),
      .fixed_lengthscales = inputs.lengthscales(job.lengthscales),
      .seed = model.seed,
      .memory_budget = model.memory_budget,
      .model = {.kernel = model.kernel == "auto"
                              ? std::nullopt
                              : std::optional(make_kernel(model.kernel, Vector::Ones(inputs.size()),
                                                          model.period)),
                .method = methods.at(model.method),
                .tolerance = model.tolerance,
                .rank = model.size,
                .learn_frequencies = model.learn_frequencies},
      .input_names = inputs.names(),
      .execution = model.execution,
      .bounds = job.bounds.value_or(bquad::IntegrateOptions().bounds)};
}

/// One target's surrogate, and what else its rows gave.
struct Fit {
  bquad::Surrogate surrogate;
  double plain_average = 0;
  Index skipped = 0;
  /// Those of the skipped rows that the surrogate was not told of, and so does not warn of.
  Index unplaced = 0;
  std::vector<double> level_numbers{};
  /// The table's row for each of the surrogate's. Empty if the table was streamed.
  std::vector<Index> rows{};
};

void require_enough_rows(const Table& table, Index rows, Index skipped) {
  require(rows > 1, table.file_name(), " has ", rows == 0 ? "no rows" : "1 row", " of numbers",
          skipped > 0 ? text(", besides ", skipped, " that lack a value") : "",
          ", but a fit needs at least 2");
}

/// The library would refuse such a value too, but knows nothing of lines.
void require_within_bounds(const Table& table, const Matrix& values,
                           const bquad::Interval& bounds) {
  for (Index row = 0; row < values.rows(); ++row) {
    for (const double value : values.row(row)) {
      if (value < bounds.lower || value > bounds.upper) {
        throw std::invalid_argument(text(
            table.file_name(), ", row ", row + 1, " (line ", table.lines_read()[row],
            "): the value ", value, " is outside --bounds, ", bounds.lower, " to ", bounds.upper));
      }
    }
  }
}

/// `block` holds the inputs, the targets and then the side columns.
std::vector<Fit> fit_in_memory(const Table& table, const Matrix& block,
                               const SideColumns& side_columns, const InputLaw& law,
                               bquad::IntegrateOptions options) {
  const Index inputs = std::ssize(law.codings);
  const Matrix side = block.rightCols(std::ssize(side_columns.columns()));
  const Vector level_of = side_columns.levels_of(side);
  std::vector<Index> placed = complete_rows(block.leftCols(inputs));
  std::erase_if(placed, [&](Index row) { return !std::isfinite(level_of[row]); });
  require_enough_rows(table, std::ssize(placed), block.rows() - std::ssize(placed));
  const std::vector<double> numbers = side_columns.level_numbers(side(placed, Eigen::all));
  std::vector<Fit> fits;
  for (Index column = inputs; column < block.cols() - side.cols(); ++column) {
    std::vector<Index> good;
    std::vector<Index> failed;
    for (const Index row : placed) {
      if (std::isfinite(block(row, column))) {
        good.push_back(row);
      } else if (level_of[row] == numbers.back()) {
        failed.push_back(row);
      }
    }
    const Index skipped = block.rows() - std::ssize(good);
    require_enough_rows(table, std::ssize(good), skipped);
    std::vector<bquad::Level> levels;
    for (const double number : numbers) {
      levels.push_back(side_columns.level(number, block.leftCols(inputs)(good, Eigen::all),
                                          block.col(column)(good), side(good, Eigen::all)));
    }
    const bquad::Level& finest = levels.back();
    options.failed_points = block.leftCols(inputs)(failed, Eigen::all);
    options.gradients = side_columns.has_levels() ? Matrix() : finest.gradients;
    const auto fit = [&](const auto& measure) {
      return side_columns.has_levels() ? bquad::fit_levels(levels, measure, options)
                                       : bquad::fit(finest.x, finest.y, measure, options);
    };
    fits.push_back({std::visit(fit, law.measure),
                    (finest.y / static_cast<double>(finest.y.size())).sum(), skipped,
                    skipped - std::ssize(failed), numbers, good});
    std::erase_if(fits.back().rows, [&](Index row) { return level_of[row] != numbers.back(); });
  }
  return fits;
}

/// For a table too large to hold, of which `first` has been read. A row that lacks any value is
/// left out for every target.
std::vector<Fit> fit_streamed(Table& table, const std::vector<Index>& columns, Matrix first,
                              const InputLaw& law, const bquad::IntegrateOptions& options) {
  const Index block_rows = std::max<Index>(most_values_held / 8 / std::ssize(columns), 1);
  Vector totals = Vector::Zero(first.cols());
  double rows = 0;  // every pass counts, which leaves the average as it is
  Index skipped = 0;
  const auto read = [&] {
    while (true) {
      Matrix block = first.rows() > 0 ? std::exchange(first, {}) : table.read(columns, block_rows);
      if (!block.allFinite()) {
        const std::vector<Index> complete = complete_rows(block);
        skipped += block.rows() - std::ssize(complete);
        if (complete.empty()) {
          continue;
        }
        block = block(complete, Eigen::all).eval();
      }
      if (block.rows() > 0) {
        totals += block.colwise().sum().transpose();
        rows += static_cast<double>(block.rows());
      }
      return block;
    }
  };
  bquad::RowStream stream{.read = read, .fraction = [&] { return table.fraction(); }};
  if (table.can_rewind()) {
    stream.rewind = [&] {
      table.rewind();
      skipped = 0;
    };
  }
  std::vector<Fit> fits;
  for (const bquad::Surrogate& surrogate :
       std::visit([&](const auto& measure) { return bquad::fit_stream(stream, measure, options); },
                  law.measure)) {
    fits.push_back(
        {surrogate, totals[std::ssize(law.codings) + std::ssize(fits)] / rows, skipped, skipped});
  }
  return fits;
}

/// The library counts only the rows that it was given, and knows nothing of lines.
void locate(bquad::Warning& warning, const Table& table, const std::vector<Index>& fitted_rows) {
  std::vector<std::string> places;
  for (std::ptrdiff_t& row : warning.rows) {
    if (fitted_rows.empty()) {
      places.push_back(text("row ", row + 1, " of the complete ones"));
    } else {
      row = fitted_rows[row];
      places.push_back(text("row ", row + 1, " (line ", table.lines_read()[row], ")"));
    }
  }
  if (!places.empty()) {
    warning.advice.finding =
        text(table.file_name(), ", ", joined(places), ": ", warning.advice.finding);
  }
}

std::vector<Result> integrate_table(const IntegrateJob& job, Table& table, const Inputs& inputs,
                                    const std::vector<Index>& targets, InputLaw& law) {
  ProgressLine progress;
  bquad::IntegrateOptions options = fit_options(job, inputs);
  options.progress = progress.callback();
  std::vector<Index> columns = inputs.columns();
  const SideColumns side(job.side, table, inputs);
  for (const std::vector<Index>& more : {targets, side.columns()}) {
    columns.insert(columns.end(), more.begin(), more.end());
  }
  const Index most_rows = most_values_held / std::ssize(columns);
  Matrix block = table.read(columns, most_rows + 1, side.gradient_columns());
  require_enough_rows(table, block.rows(), 0);
  check_rows(block, inputs, job.law, law);
  if (job.bounds) {
    require_within_bounds(table, block.middleCols(inputs.size(), std::ssize(targets)), *job.bounds);
  }

  const bool streamed = block.rows() > most_rows;
  require(!streamed || side.columns().empty(), table.file_name(), " has more than ", most_rows,
          " rows, too many for ", job.side.first_flag(), "; use fewer");
  const std::string& method = job.model.method;
  require(!streamed || method == "auto" || method == "ssbq" || method == "nystrom" ||
              method == "equispaced",
          table.file_name(), " has more than ", most_rows, " rows, too many for --method ", method,
          "; use auto, ssbq, nystrom or equispaced");
  Questions questions = job.questions;
  if (table.is_runs_table() && !streamed && !questions.planned_probability) {
    questions.planned_probability = searched_probability(
        law, {false, questions.above, questions.below, 0, {}, job.model.seed}, block);
  }
  std::vector<Result> results;
  for (const Fit& fit : streamed ? fit_streamed(table, columns, std::move(block), law, options)
                                 : fit_in_memory(table, block, side, law, options)) {
    std::vector<bquad::Warning> warnings = table.warnings();
    warnings.insert(warnings.end(), law.warnings.begin(), law.warnings.end());
    if (fit.unplaced > 0) {
      warnings.push_back(skipped_rows_warning(table, fit.unplaced));
    }

    Result& result = results.emplace_back(
        make_result(job.name_of(table, targets[results.size()]), inputs.names(),
                    job.without_noise ? fit.surrogate.without_noise() : fit.surrogate, law,
                    questions, warnings));
    for (bquad::Warning& warning : result.answers.warnings) {
      locate(warning, table, fit.rows);
    }
    result.plain_average = fit.plain_average * law.factor;
    result.skipped = fit.skipped;
    result.level_numbers = fit.level_numbers;
    result.has_costs = !job.side.costs.empty();
    if (!job.plot_file.empty() || !job.report_file.empty()) {
      result.rows = plotted_rows(fit.surrogate);
    }
  }
  return results;
}

void print_results(const IntegrateJob& job, const std::vector<Result>& results,
                   PointsFile* points) {
  if (job.json) {
    print_json(results, points);
    return;
  }
  for (const Result& result : results) {
    // Standard output is left to the table of predictions.
    (points != nullptr ? std::cerr : std::cout)
        << text_report(result, job.true_value) << std::flush;
    print_warnings(result.answers.warnings);
  }
  if (points != nullptr) {
    print_predictions(*points, results);
  }
}

}  // namespace

void run(const IntegrateJob& job) {
  check_options(job);
  Table table(job.file, with_names(job.columns, job.law.measures));
  const ColumnOptions columns = without_side_columns(job.columns, job.side, table);
  const std::vector<Index> targets = target_columns(table, columns, job.law.measures);
  const Inputs inputs(table, columns, targets);
  InputLaw law = read_law(job.law, inputs, &table, job.columns.format);
  check(job, law);
  if (job.evidence) {
    report_evidence(job, table, inputs, targets.front(), law);
    return;
  }
  std::optional<PointsFile> points;
  if (!job.points_file.empty()) {
    points.emplace(job.points_file, job.columns.format, table, inputs, law.codings);
    law.warnings.insert(law.warnings.end(), points->warnings().begin(), points->warnings().end());
    require(!job.json || targets.size() == 1 || points->can_repeat(),
            "with --json and several targets, --predict reads its points for each, so give it a "
            "file and not a pipe");
  }

  const std::vector<Result> results = integrate_table(job, table, inputs, targets, law);
  print_results(job, results, points ? &*points : nullptr);
  if (!job.plot_file.empty()) {
    replace_file(job.plot_file, svg_plot(results, job.true_value));
  }
  if (!job.report_file.empty()) {
    replace_file(job.report_file, html_report(results, job));
  }
}

}  // namespace programs
