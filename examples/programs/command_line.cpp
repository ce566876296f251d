#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <bquad/core/version.hpp>
#include <iostream>

#include "advice.hpp"
#include "gpu.hpp"
#include "jobs.hpp"

namespace programs {
namespace {

/// An option that takes one value each time, so that it cannot swallow the file name.
CLI::Option* add_repeated(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                          const std::string& type, const std::string& help) {
  return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

CLI::Option* add_choice(CLI::App& app, const std::string& name, std::string& value,
                        const std::vector<std::string>& choices, const std::string& help) {
  return app.add_option(name, value, help + ": " + joined(choices))
      ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""))
      ->type_name("NAME");
}

/// CLI11 would take a leading zero for the mark of an octal number.
CLI::Option* in_decimal(CLI::Option* option) {
  return option->transform([](std::string digits) {
    if (digits.find_first_not_of("0123456789") == std::string::npos && !digits.empty()) {
      digits.erase(0, std::min(digits.find_first_not_of('0'), digits.size() - 1));
    }
    return digits;
  });
}

CLI::Option* add_count(CLI::App& app, const std::string& name, Index& value, Index most,
                       const std::string& help) {
  return in_decimal(app.add_option(name, value, help))
      ->check(CLI::Range(Index{1}, most).description(""))
      ->type_name("N");
}

/// Returns --samples.
CLI::Option* add_law_options(CLI::App& app, LawOptions& law) {
  const std::string group = "The inputs' distribution";
  CLI::Option* measures = add_repeated(app, "--measure", law.measures, "[COLUMN=]SPEC",
                                       "That of an input; with no column, of all the others")
                              ->group(group);
  CLI::Option* correlations =
      add_repeated(app, "--correlation", law.correlations, "A,B=RHO",
                   "Spearman's rank correlation between two inputs; may be repeated")
          ->group(group);
  CLI::Option* region = app.add_option("--region", law.region_file,
                                       "A polygon, as GeoJSON or a table of vertices, for the two "
                                       "inputs that have no --measure")
                            ->type_name("FILE")
                            ->group(group);
  CLI::Option* samples =
      app.add_option("--samples", law.samples_file, "A table of samples to serve as the measure")
          ->type_name("FILE")
          ->excludes(measures, correlations, region)
          ->group(group);
  app.add_option("--weight", law.weight_column,
                 "The column of the samples' weights, which are rescaled to sum to 1")
      ->type_name("COLUMN")
      ->needs(samples)
      ->group(group);
  return samples;
}

/// The options of the law that bear only on the answer.
void add_total(CLI::App& app, LawOptions& law, CLI::Option* samples) {
  app.add_flag("--chain", law.chain,
               "The samples are a random sample or an MCMC chain; add their own error")
      ->needs(samples)
      ->group(samples->get_group());
  app.add_flag("--total", law.total,
               "Multiply by the region's area, or by the sum of the samples' weights")
      ->group(samples->get_group());
}

void add_seed(CLI::App& app, std::uint64_t& seed) {
  in_decimal(app.add_option("--seed", seed, "For everything random (default 0)"))->type_name("S");
}

void add_memory_budget(CLI::App& app, std::size_t& bytes) {
  in_decimal(app.add_option_function<Index>(
                 "--memory-budget",
                 [&bytes](Index mebibytes) { bytes = static_cast<std::size_t>(mebibytes) << 20U; },
                 "For any one matrix or grid (default 2048)"))
      ->check(CLI::Range(Index{1}, Index{1} << 30U).description(""))
      ->type_name("MIB");
}

void add_table_options(CLI::App& app, ColumnOptions& options) {
  const std::string group = "Reading the table";
  add_repeated(app, "--inputs", options.inputs, "COLUMN,...",
               "The input columns (default: all that are not targets)")
      ->delimiter(',')
      ->group(group);
  add_repeated(app, "--ignore", options.ignored, "COLUMN,...",
               "Columns to leave out, such as an index or a label")
      ->delimiter(',')
      ->group(group);
  app.add_option("--header", options.format.has_header,
                 "Whether there is a header, if that is ambiguous")
      ->type_name("yes|no")
      ->group(group);
  app.add_flag("--decimal-comma", options.format.decimal_comma,
               "Commas mark decimals, if that is ambiguous")
      ->group(group);
  app.add_flag("--skip-missing", options.format.missing.skip,
               "Leave out rows that lack a value, such as failed runs")
      ->group(group);
  add_repeated(app, "--missing", options.format.missing.values, "VALUE|none",
               "A value that means there is none, such as -999; with none, such values are real")
      ->group(group);
}

void add_side_columns(CLI::App& app, SideOptions& side) {
  const std::string group = "More than values";
  add_repeated(app, "--gradient", side.gradients, "INPUT=COLUMN",
               "The column of derivatives along an input; may be repeated")
      ->group(group);
  CLI::Option* level =
      app.add_option("--level", side.level,
                     "The column that numbers the fidelity; the highest is the finest")
          ->type_name("COLUMN")
          ->group(group);
  add_repeated(app, "--cost", side.costs, "LEVEL=COST",
               "That of one run at a level, to say where more runs would help most")
      ->needs(level)
      ->group(group);
}

/// CLI11 would read the numbers through long double, which can round them twice.
void add_numbers(CLI::App& app, const std::string& name, std::vector<double>& numbers,
                 const std::string& type, const std::string& help, const std::string& group) {
  const auto read = [name, &numbers](const std::vector<std::string>& texts) {
    for (const std::string& given : texts) {
      const std::optional<double> number = parse_number(given);
      require(number && std::isfinite(*number), name, " is ", in_quotes(given),
              ", but must be a finite number");
      numbers.push_back(*number);
    }
  };
  app.add_option_function<std::vector<std::string>>(name, read, help)
      ->type_name(type)
      ->allow_extra_args(false)
      ->group(group);
}

void add_questions(CLI::App& app, IntegrateJob& job) {
  const std::string group = "Further questions";
  Questions& questions = job.questions;
  app.add_flag("--spread", questions.spread, "The standard deviation of the output")->group(group);
  add_numbers(app, "--quantile", questions.quantiles, "P",
              "The value that the output stays below with probability P; may be repeated", group);
  add_numbers(app, "--above", questions.above, "T",
              "The probability of a value above T; may be repeated", group);
  add_numbers(app, "--below", questions.below, "T",
              "The probability of a value below T; may be repeated", group);
  app.add_flag("--sensitivity", questions.sensitivity,
               "Each input's share of the variance: Sobol's indices")
      ->group(group);
  app.add_flag("--shapley", questions.shapley, "The same for dependent inputs too: Shapley effects")
      ->group(group);
  app.add_option("--predict", job.points_file,
                 "Print the function's value at each row of this table")
      ->type_name("POINTS")
      ->group(group);
  app.add_flag("--evidence", job.evidence,
               "The values are log-likelihoods and the measure is the prior: find ln Z")
      ->group(group);
  app.add_option("--posterior", job.posterior_file,
                 "With --evidence, write 10,000 draws of the posterior")
      ->type_name("FILE.csv")
      ->group(group);
  app.add_option("--report", job.report_file, "Write the answers and their charts as one web page")
      ->type_name("FILE.html")
      ->group(group);
}

std::string with_measures(const std::string& examples) {
  std::string list = measure_usage();
  for (std::size_t at = 0; (at = list.find("), ", at)) != std::string::npos;) {
    list.replace(at, 3, ")\n  ");
  }
  return "Measures (lebesgue gives a plain integral, and uniform an average):\n  " + list +
         "\nA bound may be a date or a time. Most laws also take moments, as in "
         "lognormal(mean=400,sd=200).\n\nExamples:\n" +
         examples;
}

/// `define` adds the options, and the callback that does the work.
int run_program(const char* name, const char* description, int count, const char* const* arguments,
                const std::function<void(CLI::App&)>& define) {
  try {
    CLI::App app(description, name);
    app.set_version_flag("--version", bquad::version);
    define(app);
    try {
      app.parse(count, arguments);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    require<std::runtime_error>(static_cast<bool>(std::cout.flush()), "cannot write the output");
    return 0;
  } catch (const Interrupted& error) {
    constexpr int ended_by_signal = 130;
    std::cerr << name << ": " << error.what() << '\n';
    return ended_by_signal;
  } catch (const std::bad_alloc&) {
    std::cerr << name << ": out of memory; use fewer rows or a low-rank method\n";
  } catch (const std::exception& error) {
    std::cerr << name << ": " << in_flags(error.what()) << '\n';
  }
  return 1;
}

}  // namespace

int integrate_main(int count, const char* const* arguments) {
  IntegrateJob job;
  job.arguments.assign(arguments + std::min(count, 1), arguments + count);
  return run_program(
      "bquad-integrate",
      "Integrates a function from a table of its inputs and values, with an error bar.\n", count,
      arguments, [&](CLI::App& app) {
        std::vector<std::string> kernels = bquad::NamedKernel::names();
        kernels.insert(kernels.begin(), "auto");
        app.add_option("FILE", job.file,
                       "A table with a row for each point, or - for standard input")
            ->required()
            ->type_name("");
        add_total(app, job.law, add_law_options(app, job.law));
        add_repeated(app, "--target", job.columns.targets, "COLUMN",
                     "The values (default: the last column); may be repeated");
        app.add_flag("--json", job.json, "Print one JSON object");
        app.add_option("--plot", job.plot_file, "Draw the posterior and the fit")
            ->type_name("FILE.svg");
        app.add_option("--true-value", job.true_value, "A known answer to show beside the estimate")
            ->type_name("V");
        add_choice(app, "--kernel", job.model.kernel, kernels, "The covariance");
        add_repeated(app, "--lengthscale", job.lengthscales, "[COLUMN=]L",
                     "Fix a lengthscale, in the column's units");
        app.add_option("--noise-variance", job.noise_variance,
                       "Fix the noise variance, in the values' units squared")
            ->type_name("V");
        app.add_option("--period", job.model.period,
                       "A start for the period of a periodic or spectral-mixture kernel")
            ->type_name("P");
        add_choice(app, "--method", job.model.method,
                   {"auto", "analytic", "separable", "fft", "fft-pchip", "mc", "qmc", "ssbq",
                    "nystrom", "equispaced"},
                   "How kernel means are found, or a low-rank model");
        app.add_option("--tolerance", job.model.tolerance, "On the error of the kernel means")
            ->type_name("T");
        in_decimal(
            app.add_option("--frequencies,--rank", job.model.size,
                           "For ssbq (default 100), or inducing points for nystrom (default 256)"))
            ->type_name("R");
        app.add_flag("--learn-frequencies", job.model.learn_frequencies,
                     "For ssbq: learn the frequencies from the data");
        add_seed(app, job.model.seed);
        add_memory_budget(app, job.model.memory_budget);
        const CLI::Option* gpu =
            app.add_flag("--gpu")->description("Factor the kernels' matrices on the first GPU");
        add_side_columns(app, job.side);
        add_questions(app, job);
        add_table_options(app, job.columns);
        app.footer(
            with_measures("  bquad-integrate runs.csv --measure 'uniform(0,1)'\n"
                          "  bquad-integrate runs.csv --measure 'load=normal(40,5)' --measure "
                          "'gap=beta(2,5)' --target stress --json"));
        app.callback([&, gpu] {
          job.model.execution = *gpu ? open_gpu() : bquad::Execution();
          run(job);
        });
      });
}

int run_main(int count, const char* const* arguments, void (*work)(const RunJob&)) {
  RunJob job;
  IntegrateJob& report = job.report;
  report.program = "bquad-run";
  report.arguments.assign(arguments + std::min(count, 1), arguments + count);
  return run_program(
      "bquad-run",
      "Runs a simulator at points that it chooses, and reports as bquad-integrate does.\n", count,
      arguments, [&](CLI::App& app) {
        const auto add_positive = [&](const std::string& name, double& value,
                                      const std::string& type, const std::string& help) {
          constexpr double greatest_timeout = 1e9;
          app.add_option_function<double>(
                 name, [name, &value](double given) { value = require_positive(name, given); },
                 help)
              ->check(CLI::Range(0.0, name == "--timeout" ? greatest_timeout
                                                          : std::numeric_limits<double>::max())
                          .description(""))
              ->type_name(type);
        };
        CLI::Option* command =
            app.add_option(
                   "COMMAND", job.command,
                   "After --, the simulator and its arguments, with {NAME} for each input's value")
                ->type_name("");
        add_total(app, report.law, add_law_options(app, report.law));
        app.add_option("--runs", report.file,
                       "The table that keeps every run; the same command goes on from it")
            ->type_name("FILE.csv")
            ->required();
        add_count(app, "--max-runs", job.max_runs, 100'000,
                  "The most rows that the table may reach (default 100; with --evidence, 50 more "
                  "for each input)");
        add_count(app, "--jobs", job.jobs, 1024, "The runs at one time (default 1)");
        add_positive("--timeout", job.timeout, "SECONDS",
                     "End a run that takes longer, and record it as failed");
        add_positive("--absolute-tolerance", job.absolute_tolerance, "T",
                     "Stop once the 95% interval's half-width is at most this");
        add_positive("--relative-tolerance", job.relative_tolerance, "T",
                     "The same, as a fraction of the answer");
        CLI::Option* input =
            app.add_option("--template", job.template_file,
                           "A file with {NAME} in it, which is filled into each run's folder")
                ->type_name("FILE");
        CLI::Option* server = app.add_option("--umbridge", job.url,
                                             "A UM-Bridge server to call in place of a command")
                                  ->type_name("URL")
                                  ->excludes(command, input);
        app.add_option("--model", job.model, "The server's model, if it has several")
            ->type_name("NAME")
            ->needs(server);
        app.add_flag("--json", report.json, "Print one JSON object");
        app.add_option("--plot", report.plot_file, "Draw the posterior and the fit")
            ->type_name("FILE.svg");
        app.add_option("--noise-variance", report.noise_variance,
                       "Fix the noise variance, in the values' units squared")
            ->type_name("V");
        add_seed(app, report.model.seed);
        add_questions(app, report);
        app.footer(
            with_measures("  bquad-run --measure 'load=normal(40,5)' --runs runs.csv --jobs 4 -- "
                          "./simulate {load}\n"
                          "  bquad-run --measure 'load=normal(40,5)' --runs runs.csv --below 0 "
                          "--template in.txt -- solver in.txt"));
        app.callback([&] { work(job); });
      });
}

int sample_main(int count, const char* const* arguments) {
  SampleJob job;
  return run_program(
      "bquad-sample",
      "Prints draws of a Gaussian process as CSV, and a bound on their error on standard error.\n",
      count, arguments, [&](CLI::App& app) {
        CLI::Option* points = app.add_option("--points", job.points_file,
                                             "A table of points, or - for standard input")
                                  ->type_name("FILE");
        add_count(app, "--n", job.size, 16 * most_values_held,
                  "The number of uniform points in the unit cube")
            ->excludes(points);
        add_count(app, "--dim", job.dimension, most_columns, "Their dimension")->excludes(points);
        add_choice(app, "--kernel", job.kernel, bquad::NamedKernel::names(), "The covariance")
            ->required();
        add_repeated(app, "--lengthscale", job.lengthscales, "[COLUMN=]L",
                     "Of an input; with no column, of all the others");
        app.add_option("--period", job.period,
                       "Of a periodic or spectral-mixture kernel (default 1)")
            ->type_name("P");
        app.add_option("--noise-variance", job.noise_variance, "The kernel's own variance is 1")
            ->type_name("V")
            ->required();
        add_choice(app, "--method", job.method, {"auto", "cholesky", "rff", "ciq", "pciq", "nufft"},
                   "The sampler");
        app.add_option("--total-variation", job.total_variation,
                       "The distance from the exact law to certify (default 0.01)")
            ->type_name("TV");
        add_count(app, "--features", job.features, Index{1} << 30U, "For rff (default 4096)");
        add_count(app, "--draws", job.draws, Index{1} << 20U, "The number of draws (default 1)");
        add_seed(app, job.seed);
        add_memory_budget(app, job.memory_budget);
        add_table_options(app, job.columns);
        app.footer(
            "Example:\n  bquad-sample --n 500 --dim 2 --kernel matern52 --lengthscale 0.3 "
            "--noise-variance 1e-4 |\n"
            "    bquad-integrate - --measure 'uniform(0,1)'");
        app.callback([&] { run(job); });
      });
}

int suggest_main(int count, const char* const* arguments) {
  SuggestJob job;
  return run_program(
      "bquad-suggest", "Prints the points at which to run a simulator next, as CSV.\n", count,
      arguments, [&](CLI::App& app) {
        CLI::Option* runs =
            app.add_option(
                   "FILE", job.file,
                   "The runs so far, if any. A row with an empty value is still running, and "
                   "one with NA, nan or failed has failed")
                ->type_name("");
        add_law_options(app, job.law);
        add_count(app, "--count,--n", job.count, Index{1} << 24U,
                  "The number of points (default 1)");
        add_count(app, "--dim", job.dimension, most_columns,
                  "The number of inputs, if nothing names them");
        add_repeated(app, "--target", job.columns.targets, "COLUMN",
                     "The values (default: the last column); may be repeated");
        CLI::Option* noise = app.add_option("--noise-variance", job.goal.noise_variance,
                                            "Fix the noise variance, in the values' units squared")
                                 ->type_name("V");
        CLI::Option* evidence =
            app.add_flag("--evidence", job.goal.evidence,
                         "The values are log-likelihoods: choose points for ln Z")
                ->excludes(noise);
        add_numbers(app, "--above", job.goal.above, "T",
                    "Choose points for the probability of a value above T", evidence->get_group());
        add_numbers(app, "--below", job.goal.below, "T", "The same for a value below T",
                    evidence->get_group());
        add_count(
            app, "--max-runs", job.goal.planned_runs, most_values_held,
            "With --evidence, the runs that you plan in all (default 50 for each input, and 100)")
            ->needs(evidence);
        app.add_flag("--lattice", job.lattice,
                     "Print a whole lattice design, for a great many runs of a cheap function")
            ->excludes(runs, noise, evidence, "--above", "--below", "--target");
        add_seed(app, job.goal.seed);
        add_table_options(app, job.columns);
        app.footer(with_measures(
            "  bquad-suggest --measure 'load=normal(40,5)' --measure 'gap=beta(2,5)' --count 16\n"
            "  bquad-suggest runs.csv --measure 'load=normal(40,5)' --measure 'gap=beta(2,5)' "
            "--count 4"));
        app.callback([&] {
          require<CLI::RequiredError>(job.law.is_given(), "--measure, --region or --samples");
          constexpr Index most_planned = 100'000;
          require<CLI::ValidationError>(job.lattice || job.count <= most_planned, "--count is ",
                                        job.count, ", but must be in the range 1 to ", most_planned,
                                        ", unless with --lattice");
          const std::size_t thresholds = job.goal.above.size() + job.goal.below.size();
          require(
              thresholds == 0 ||
                  (thresholds == 1 && !job.goal.evidence && !job.goal.noise_variance),
              "--above and --below go with neither each other, --evidence nor --noise-variance");
          run(job);
        });
      });
}

}  // namespace programs
