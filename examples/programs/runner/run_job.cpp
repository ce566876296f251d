#include "runner/run_job.hpp"

#include "runner/campaign.hpp"
#include "table/runs_format.hpp"
#include "text/output_file.hpp"

namespace programs {
namespace {

constexpr Index usual_runs = 100;

Goal goal_of(const RunJob& job, Index inputs) {
  const IntegrateJob& report = job.report;
  const Index usual = report.evidence ? 50 * (inputs + 2) : usual_runs;
  return {report.evidence,        report.questions.above,
          report.questions.below, job.max_runs > 0 ? job.max_runs : usual,
          report.noise_variance,  report.model.seed};
}

}  // namespace

void run(RunJob job) {
  IntegrateJob& report = job.report;
  report.columns.format.missing.skip = true;
  require(report.law.is_given(),
          "give --measure for each input, as in --measure 'load=normal(40,5)'");
  require(std::ranges::none_of(
              report.law.measures,
              [](const std::string& measure) { return parse_assignment(measure).column.empty(); }),
          "each --measure must name its input, as in --measure 'load=normal(40,5)'");
  const Inputs inputs(named_inputs(report.law, {}));
  const InputLaw law = read_law(report.law, inputs, nullptr, {});
  Evaluator evaluator(job, inputs.names(), law.codings);
  check(report, law);
  for (const std::string& output : {report.report_file, report.posterior_file, report.plot_file}) {
    for (const std::string& input : {report.file, job.template_file}) {
      require(output.empty() || input.empty() || !is_same_file(output, input), "the output ",
              output, " would overwrite ", input);
    }
  }
  require(report.points_file.empty() || report.points_file == "-" ||
              std::filesystem::exists(report.points_file),
          "cannot read ", report.points_file);
  require(report.file != "-" && (!std::filesystem::exists(report.file) ||
                                 std::filesystem::is_regular_file(report.file)),
          "--runs must name a regular file");
  allow_files_for(job.jobs);

  const Goal goal = goal_of(job, inputs.size());
  GoalPlanner planner(law, goal);
  ModelRecord record(report.file);
  RunsTable table(report.file, inputs.names(), law.codings);
  run_campaign({job, goal, law, evaluator, table, record, planner});
  table.restore();

  report.questions.planned_probability = planner.probability();
  report.columns.inputs = inputs.names();
  report.columns.targets = {value_column};
  report.target_name = evaluator.result_name();
  run(report);
}

}  // namespace programs
