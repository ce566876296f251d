#include "runner/run_job.hpp"

#include "jobs/integrate_checks.hpp"
#include "runner/campaign.hpp"
#include "table/runs_format.hpp"
#include "text/output_file.hpp"

namespace programs {
namespace {

constexpr Index usual_runs = 100;

/// Limits come before any threshold.
Goal goal_of(const RunJob& job, const Inputs& inputs, const InputLaw& law) {
  const IntegrateJob& report = job.report;
  const Index usual = report.evidence ? 50 * (inputs.size() + 2) : usual_runs;
  Goal goal{report.evidence,        report.questions.above,
            report.questions.below, job.max_runs > 0 ? job.max_runs : usual,
            report.noise_variance,  report.model.seed};
  require(report.scenario.limits.empty() || !job.outputs.empty(),
          "--within needs to know its output; name it with --output");
  if (const Scenario scenario(report.scenario, inputs, law, job.outputs);
      !scenario.limits.empty()) {
    std::tie(goal.lower, goal.upper) = limit_ends(scenario.limits, std::ssize(job.outputs));
  }
  return goal;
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
  check_target_count(report, job.outputs.size());
  for (const std::string& output :
       {report.report_file, report.posterior_file, report.plot_file, report.save_file}) {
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

  const Goal goal = goal_of(job, inputs, law);
  const RunsColumns columns{inputs.names(), job.outputs.size() > 1
                                                ? job.outputs
                                                : std::vector<std::string>{value_column}};
  CampaignPlanners planners(law, goal, std::ssize(columns.outputs));
  ModelRecord record(report.file);
  RunsTable table(report.file, columns, law.codings);
  run_campaign({job, goal, law, evaluator, table, record, planners});
  table.restore();

  report.is_search = goal.is_probability();
  report.columns.inputs = columns.inputs;
  report.columns.targets = columns.outputs;
  report.target_name = evaluator.result_name();
  run(report);
}

}  // namespace programs
