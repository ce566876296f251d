#include "cli/command_line.hpp"
#include "cli/flags.hpp"
#include "jobs/gpu.hpp"

namespace programs {
namespace {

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

/// It comes last, since it excludes every option that a fit depends on.
void add_load(CLI::App& app, std::string& path) {
  CLI::Option* load =
      app.add_option("--load", path, "A fit from --save, in place of the table and the measures")
          ->type_name("FILE");
  for (const char* name : {"FILE",
                           "--measure",
                           "--correlation",
                           "--region",
                           "--samples",
                           "--total",
                           "--kernel",
                           "--lengthscale",
                           "--noise-variance",
                           "--period",
                           "--method",
                           "--tolerance",
                           "--rank",
                           "--learn-frequencies",
                           "--seed",
                           "--memory-budget",
                           "--gpu",
                           "--gradient",
                           "--level",
                           "--bounds",
                           "--evidence",
                           "--save",
                           "--inputs",
                           "--ignore",
                           "--header",
                           "--first-row",
                           "--encoding",
                           "--skip-missing",
                           "--missing"}) {
    load->excludes(app.get_option(name));
  }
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
            ->type_name("");
        add_total(app, job.law, add_law_options(app, job.law));
        add_repeated(app, "--target", job.columns.targets, "COLUMN",
                     "The values (default: the last column); may be repeated, or be a pattern such "
                     "as 'day*'");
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
        add_repeated(app, "--given", job.scenario.held, "NAME=VALUE",
                     "Give every answer with this input held; may be repeated")
            ->group(app.get_option("--within")->get_group());
        add_table_options(app, job.columns);
        add_load(app, job.load_file);
        app.footer(
            with_measures("  bquad-integrate runs.csv --measure 'uniform(0,1)'\n"
                          "  bquad-integrate runs.csv --measure 'load=normal(40,5)' --measure "
                          "'gap=beta(2,5)' --target stress --json"));
        app.callback([&, gpu] {
          if (job.file.empty() && job.load_file.empty()) {
            throw CLI::RequiredError("FILE");
          }
          job.model.execution = *gpu ? open_gpu() : bquad::Execution();
          run(job);
        });
      });
}

}  // namespace programs
