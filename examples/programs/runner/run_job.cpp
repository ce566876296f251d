#include "runner/run_job.hpp"

#include <memory>

#include "runner/campaign.hpp"
#include "runner/command_simulator.hpp"
#include "runner/umbridge.hpp"
#include "table/runs_format.hpp"
#include "text/terminal.hpp"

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

std::unique_ptr<Simulator> simulator_of(const RunJob& job, const Inputs& inputs,
                                        const InputLaw& law) {
  require(job.url.empty() != job.command.empty(),
          "give either --umbridge URL, or -- and then a command such as ./simulate {",
          inputs.names()[0], "}");
  if (job.command.empty()) {
    return std::make_unique<UmBridgeSimulator>(job.url, job.model, inputs.size(), job.timeout);
  }
  return std::make_unique<CommandSimulator>(job.command, job.template_file, inputs.names(),
                                            law.codings);
}

}  // namespace

void run(const RunJob& job) {
  IntegrateJob report = job.report;
  require(report.law.is_given(),
          "give --measure for each input, as in --measure 'load=normal(40,5)'");
  require(std::ranges::none_of(
              report.law.measures,
              [](const std::string& measure) { return parse_assignment(measure).column.empty(); }),
          "each --measure must name its input, as in --measure 'load=normal(40,5)'");
  const Inputs inputs(named_inputs(report.law, {}));
  const InputLaw law = read_law(report.law, inputs, nullptr, {});
  const std::unique_ptr<Simulator> simulator = simulator_of(job, inputs, law);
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

  const Goal goal = goal_of(job, inputs.size());
  GoalPlanner planner(law, goal);
  RunsTable table(report.file, inputs, law.codings, report.evidence);
  run_campaign(job, goal, law, *simulator, table, planner);

  report.questions.planned_probability = planner.probability();
  report.columns.inputs = inputs.names();
  report.columns.targets = {value_column};
  report.columns.format.missing.skip = true;
  run(report);
}

}  // namespace programs
