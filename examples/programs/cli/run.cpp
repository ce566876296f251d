#include "cli/command_line.hpp"
#include "cli/flags.hpp"
#include "runner/run_job.hpp"

namespace programs {

int run_main(int count, const char* const* arguments, void (*work)(RunJob)) {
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
        CLI::Option* output = add_repeated(
            app, "--output", job.outputs, "NAME",
            "The label that a result follows; may be repeated (default: the last word)");
        add_missing(app, report.columns.format.missing, output->get_group());
        app.add_flag("--same-model", job.is_same_model,
                     "Resume the table, though the command or the template has changed");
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

}  // namespace programs
