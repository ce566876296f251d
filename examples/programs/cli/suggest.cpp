#include "cli/command_line.hpp"
#include "cli/flags.hpp"

namespace programs {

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
