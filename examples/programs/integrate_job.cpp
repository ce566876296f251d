#include <array>
#include <bquad/fit.hpp>
#include <filesystem>
#include <iostream>
#include <utility>
#include <variant>

#include "html_report.hpp"
#include "plot.hpp"
#include "predictions.hpp"
#include "terminal.hpp"

namespace programs {
namespace {

using Measure = std::variant<ProductMeasure, bquad::Samples>;

/// The most rows that a plot shows.
constexpr double most_plotted_rows = 1500;

bquad::Samples sample_measure(const IntegrateJob& job, const Table& data, const Inputs& inputs) {
  Table table(job.samples_file, {.decimal_comma = job.columns.format.decimal_comma});
  const bool weighted = !job.weight_column.empty();
  std::vector<Index> weights;
  if (weighted) {
    weights.push_back(table.column(job.weight_column));
  }
  std::vector<Index> columns = matching_columns(table, data, inputs, weights);
  columns.insert(columns.end(), weights.begin(), weights.end());
  const Matrix values = table.read_all(columns, 16 * most_values_held);
  require(values.rows() > 0, table.file_name(), " has no rows");
  return bquad::Samples(values.leftCols(inputs.size()),
                        weighted ? bquad::Numbers(values.rightCols(1)) : 1);
}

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
      .input_names = inputs.names()};
}

/// The surrogates of the targets, and the plain average of each.
struct Fits {
  std::vector<bquad::Surrogate> surrogates;
  Vector averages;
};

Fits fit_in_memory(const Matrix& block, Index inputs, const Measure& measure,
                   const bquad::IntegrateOptions& options) {
  Fits fits{{},
            (block.rightCols(block.cols() - inputs) / static_cast<double>(block.rows()))
                .colwise()
                .sum()
                .transpose()};
  for (Index column = inputs; column < block.cols(); ++column) {
    fits.surrogates.push_back(std::visit(
        [&](const auto& each) {
          return bquad::fit(block.leftCols(inputs), block.col(column), each, options);
        },
        measure));
  }
  return fits;
}

/// For a table too large to hold, of which `first` has been read.
Fits fit_streamed(Table& table, const std::vector<Index>& columns, Matrix first,
                  const Measure& measure, const bquad::IntegrateOptions& options) {
  const Index block_rows = std::max<Index>(most_values_held / 8 / std::ssize(columns), 1);
  Vector totals = Vector::Zero(first.cols());
  double rows = 0;  // every pass counts, which leaves the average as it is
  bquad::RowStream stream{.read =
                              [&] {
                                Matrix block = first.rows() > 0 ? std::exchange(first, {})
                                                                : table.read(columns, block_rows);
                                if (block.rows() > 0) {
                                  totals += block.colwise().sum().transpose();
                                  rows += static_cast<double>(block.rows());
                                }
                                return block;
                              },
                          .fraction = [&] { return table.fraction(); }};
  if (table.can_rewind()) {
    stream.rewind = [&] { table.rewind(); };
  }
  std::vector<bquad::Surrogate> surrogates = std::visit(
      [&](const auto& each) { return bquad::fit_stream(stream, each, options); }, measure);
  const Vector averages = totals.tail(std::ssize(surrogates)) / rows;
  return {std::move(surrogates), averages};
}

PlottedRows plotted_rows(const bquad::Surrogate& surrogate) {
  const double share = most_plotted_rows / static_cast<double>(surrogate.y().size());
  bquad::Random random(0);
  std::vector<Index> rows;
  for (Index row = 0; row < surrogate.y().size(); ++row) {
    if (random.uniform() < share) {
      rows.push_back(row);
    }
  }
  return {surrogate.x()(rows, Eigen::all), surrogate.y()(rows),
          surrogate.leave_one_out().mean(rows)};
}

void check_options(const IntegrateJob& job) {
  const ModelFlags& model = job.model;
  require(!job.measures.empty() || !job.samples_file.empty(),
          "give --measure, such as --measure 'uniform(0,1)', or --samples");
  require(!model.learn_frequencies || model.method == "ssbq",
          "--learn-frequencies needs --method ssbq");
  require(!model.size || model.method == "ssbq" || model.method == "nystrom",
          "--frequencies needs --method ssbq or nystrom");
  const std::array sources{job.file, job.samples_file, job.points_file};
  require(std::count(sources.begin(), sources.end(), "-") < 2,
          "only one of FILE, --samples and --predict can be standard input");
  for (const double probability : job.questions.quantiles) {
    require(probability > 0 && probability < 1, "--quantile is ", probability,
            ", but must be a probability strictly between 0 and 1, such as 0.95");
  }
  for (const auto& [option, output] :
       {std::pair{"--plot", job.plot_file}, {"--report", job.report_file}}) {
    if (output.empty()) {
      continue;
    }
    require_writable(output);
    for (const std::string& input : sources) {
      std::error_code absent;
      require(!std::filesystem::equivalent(input, output, absent), option,
              " would overwrite the input file ", input);
    }
  }
  require(job.plot_file.empty() || job.report_file.empty() ||
              std::filesystem::weakly_canonical(std::filesystem::absolute(job.plot_file)) !=
                  std::filesystem::weakly_canonical(std::filesystem::absolute(job.report_file)),
          "--plot and --report name the same file");
}

double mass_of(const Measure& measure) {
  const auto* product = std::get_if<ProductMeasure>(&measure);
  return product != nullptr ? product->mass() : 1;
}

/// The library would refuse these too, but only after the fit, and in its own terms.
void check_questions(const Questions& questions, const Measure& measure, Index dimension) {
  for (const auto& [option, asked] : {std::pair{"--spread", questions.spread},
                                      {"--quantile", !questions.quantiles.empty()},
                                      {"--above", !questions.above.empty()},
                                      {"--below", !questions.below.empty()},
                                      {"--sensitivity", questions.sensitivity}}) {
    require(!asked || mass_of(measure) == 1, option,
            " needs a probability measure, but lebesgue(a,b) gives this one a mass of ",
            mass_of(measure), "; use uniform(a,b)");
  }
  require(
      !questions.sensitivity || dimension == 1 || std::holds_alternative<ProductMeasure>(measure),
      "--sensitivity needs independent inputs, but those of --samples may depend on each other; "
      "give a --measure for each input");
}

std::vector<Result> integrate_table(const IntegrateJob& job, Table& table, const Inputs& inputs,
                                    const std::vector<Index>& targets, const Measure& measure) {
  ProgressLine progress;
  bquad::IntegrateOptions options = fit_options(job, inputs);
  options.progress = progress.callback();
  std::vector<Index> columns = inputs.columns();
  columns.insert(columns.end(), targets.begin(), targets.end());
  const Index most_rows = most_values_held / std::ssize(columns);
  Matrix block = table.read(columns, most_rows + 1);
  require(block.rows() > 1, table.file_name(), " has ", block.rows() == 0 ? "no rows" : "1 row",
          " of numbers, but a fit needs at least 2");
  inputs.refuse_row_counters(block, job.measures);

  const bool streamed = block.rows() > most_rows;
  const std::string& method = job.model.method;
  require(!streamed || method == "auto" || method == "ssbq" || method == "nystrom" ||
              method == "equispaced",
          table.file_name(), " has more than ", most_rows, " rows, too many for --method ", method,
          "; use auto, ssbq, nystrom or equispaced");
  const Fits fits = streamed ? fit_streamed(table, columns, std::move(block), measure, options)
                             : fit_in_memory(block, inputs.size(), measure, options);
  const bool plotted = !job.plot_file.empty() || !job.report_file.empty();
  std::vector<Result> results;
  for (Index i = 0; i < std::ssize(targets); ++i) {
    const bquad::Surrogate& surrogate = fits.surrogates[i];
    results.push_back({.target = table.names()[targets[i]],
                       .inputs = inputs.names(),
                       .surrogate = surrogate,
                       .estimate = surrogate.integral(),
                       .plain_average = fits.averages[i] * mass_of(measure),
                       .is_mean = mass_of(measure) == 1,
                       .answers = ask(surrogate, job.questions),
                       .rows = plotted ? plotted_rows(surrogate) : PlottedRows()});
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
  Table table(job.file, job.columns.format);
  const std::vector<Index> targets = target_columns(table, job.columns, job.measures);
  const Inputs inputs(table, job.columns, targets);
  const Measure measure = job.samples_file.empty() ? Measure(inputs.measure(job.measures))
                                                   : sample_measure(job, table, inputs);
  check_questions(job.questions, measure, inputs.size());
  std::optional<PointsFile> points;
  if (!job.points_file.empty()) {
    points.emplace(job.points_file, FormatHints{.decimal_comma = job.columns.format.decimal_comma},
                   table, inputs);
    require(!job.json || targets.size() == 1 || points->can_repeat(),
            "with --json and several targets, --predict reads its points for each, so give it a "
            "file and not a pipe");
  }

  const std::vector<Result> results = integrate_table(job, table, inputs, targets, measure);
  print_results(job, results, points ? &*points : nullptr);
  if (!job.plot_file.empty()) {
    replace_file(job.plot_file, svg_plot(results, job.true_value));
  }
  if (!job.report_file.empty()) {
    replace_file(
        job.report_file,
        html_report(results, job,
                    mass_of(measure) == 1 ? std::get_if<ProductMeasure>(&measure) : nullptr));
  }
}

}  // namespace programs
