#include "cli/command_line.hpp"
#include "cli/flags.hpp"

namespace programs {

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

}  // namespace programs
