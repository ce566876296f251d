#include "jobs/evidence_job.hpp"

#include <bquad/active/evidence.hpp>
#include <iostream>

#include "report/evidence_report.hpp"
#include "text/output_file.hpp"
#include "text/terminal.hpp"

namespace programs {

void check_evidence_options(const IntegrateJob& job) {
  require(job.evidence || job.posterior_file.empty(), "--posterior needs --evidence");
  const Questions& questions = job.questions;
  for (const auto& [option, given] : {std::pair{"--spread", questions.spread},
                                      {"--quantile", !questions.quantiles.empty()},
                                      {"--above", !questions.above.empty()},
                                      {"--below", !questions.below.empty()},
                                      {"--sensitivity", questions.sensitivity},
                                      {"--shapley", questions.shapley},
                                      {"--predict", !job.points_file.empty()},
                                      {"--plot", !job.plot_file.empty()},
                                      {"--true-value", job.true_value.has_value()},
                                      {"--kernel", job.model.kernel != "auto"},
                                      {"--method", job.model.method != "auto"},
                                      {"--lengthscale", !job.lengthscales.empty()},
                                      {"--noise-variance", job.noise_variance.has_value()},
                                      {"--bounds", job.bounds.has_value()},
                                      {"--without-noise", job.without_noise},
                                      {"--tolerance", job.model.tolerance.has_value()},
                                      {"--gpu", job.model.execution.device() != nullptr},
                                      {"--gradient", !job.side.gradients.empty()},
                                      {"--level", !job.side.level.empty()},
                                      {"a second --target", job.columns.targets.size() > 1}}) {
    require(!job.evidence || !given, option,
            " does not go with --evidence, which fits a model of its own; see --posterior and "
            "--report");
  }
}

void report_evidence(const IntegrateJob& job, Table& table, const Inputs& inputs, Index target,
                     InputLaw& law) {
  std::vector<Index> columns = inputs.columns();
  columns.push_back(target);
  table.holds_log_likelihoods(target);
  const Matrix all = table.read_all(columns);
  check_rows(all, inputs, job.law, law);
  const Matrix rows = all(complete_rows(all), Eigen::indexing::all);
  require(rows.rows() > 0, table.file_name(), " has no rows of numbers");
  // A campaign's failed runs are taken as its planner took them.
  std::vector<Index> failed = complete_rows(all.leftCols(inputs.size()));
  std::erase_if(failed, [&](Index row) {
    return !table.is_runs_table() || all(row, inputs.size()) != failed_value;
  });
  bquad::EvidencePlanner planner = std::visit(
      [&](const auto& prior) { return bquad::EvidencePlanner(prior, {.seed = job.model.seed}); },
      law.measure);
  planner.tell(rows.leftCols(inputs.size()), rows.rightCols(1));
  planner.tell_failed(Matrix(all.leftCols(inputs.size())(failed, Eigen::indexing::all)));
  const bquad::Evidence evidence = planner.estimate();
  EvidenceResult result{job.name_of(table, target),
                        inputs.names(),
                        law.codings,
                        static_cast<const bquad::Estimate&>(evidence),
                        all.rows() - rows.rows() - static_cast<Index>(failed.size()),
                        evidence.draws(posterior_draws, job.model.seed),
                        law.on_sphere() ? law.region : std::nullopt};
  result.estimate.mean += std::log(law.factor);
  std::vector<bquad::Warning>& warnings = result.estimate.warnings;
  for (const std::vector<bquad::Warning>& more : {table.warnings(), law.warnings}) {
    warnings.insert(warnings.end(), more.begin(), more.end());
  }
  if (result.skipped > 0) {
    warnings.push_back(skipped_rows_warning(table, result.skipped));
  }

  std::cout << (job.json ? evidence_json(result) : evidence_text(result)) << std::flush;
  if (!job.json) {
    print_warnings(warnings);
  }
  if (!job.posterior_file.empty()) {
    std::ostringstream csv;
    print_table(
        result.inputs, [&](Index row, Index column) { return result.draws(row, column); },
        result.draws.rows(), law.codings, csv);
    replace_file(job.posterior_file, csv.str());
  }
  if (!job.report_file.empty()) {
    replace_file(job.report_file, evidence_html(result, job));
  }
}

}  // namespace programs
