#include "cli/flags.hpp"

#include <bquad/core/version.hpp>
#include <iostream>

#include "text/advice.hpp"
#include "text/printable.hpp"

namespace programs {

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
  app.add_flag("--flat", law.flat,
               "Take a region's longitude and latitude as a plane, not a sphere")
      ->needs(region)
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

void add_missing(CLI::App& app, MissingRules& missing, const std::string& group) {
  add_repeated(app, "--missing", missing.values, "VALUE|none",
               "A value that means there is none, such as -999; with none, such values are real")
      ->group(group);
}

void add_table_options(CLI::App& app, ColumnOptions& options) {
  constexpr std::size_t latest_first_row = 50'000;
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
  in_decimal(app.add_option("--first-row", options.format.first_row,
                            "The line of the first row, if that is ambiguous"))
      ->check(CLI::Range(std::size_t{1}, latest_first_row).description(""))
      ->type_name("LINE")
      ->group(group);
  app.add_option("--comments", options.format.signs_comment,
                 "Whether a line such as #A1,0.5,2 is a comment, if that is ambiguous")
      ->type_name("yes|no")
      ->group(group);
  CLI::Option* comma = app.add_flag("--decimal-comma", options.format.decimal_comma,
                                    "Commas mark decimals, and points thousands")
                           ->group(group);
  app.add_flag("--decimal-point", options.format.decimal_point,
               "Points mark decimals, and commas thousands")
      ->excludes(comma)
      ->group(group);
  app.add_flag("--keep-totals", options.format.keeps_totals,
               "Keep rows that look like totals or averages")
      ->group(group);
  app.add_option("--encoding", options.format.encoding,
                 "That of FILE, such as UTF-16 or windows-1252 (default UTF-8)")
      ->type_name("NAME")
      ->group(group);
  app.add_flag("--skip-missing", options.format.missing.skip,
               "Leave out rows that lack a value, such as failed runs")
      ->group(group);
  add_missing(app, options.format.missing, group);
}

// CLI11 would read the numbers through long double, which can round them twice.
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
  add_repeated(app, "--within", job.scenario.limits, "NAME=LOW:HIGH",
               "The yield: the probability that all such limits are met; either end may be empty")
      ->group(group);
  CLI::Option* sensitivity = app.add_flag("--sensitivity", questions.sensitivity,
                                          "Each input's share of the variance: Sobol's indices")
                                 ->group(group);
  add_repeated(app, "--group", job.scenario.groups, "NAME=A,B",
               "The indices of these inputs together; may be repeated")
      ->needs(sensitivity)
      ->group(group);
  app.add_flag("--shapley", questions.shapley, "The same for dependent inputs too: Shapley effects")
      ->group(group);
  app.add_option("--predict", job.points_file, "Predict a new run at each row of this table")
      ->type_name("POINTS")
      ->group(group);
  app.add_option_function<std::string>(
         "--bounds",
         [&job](const std::string& given) { job.bounds = parse_range("--bounds", given); },
         "What the values can be; either end may be empty")
      ->type_name("LOW:HIGH")
      ->group(group);
  app.add_flag("--without-noise", job.without_noise,
               "Answer for the function beneath the scatter, and not for a new run")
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
  app.add_option("--save", job.save_file, "Keep the fit, for bquad-integrate --load")
      ->type_name("FILE")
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
    std::cerr << name << ": " << printable(error.what()) << '\n';
    return ended_by_signal;
  } catch (const std::bad_alloc&) {
    std::cerr << name << ": out of memory; use fewer rows or a low-rank method\n";
  } catch (const std::exception& error) {
    std::cerr << name << ": " << printable(in_flags(error)) << '\n';
  }
  return 1;
}

}  // namespace programs
