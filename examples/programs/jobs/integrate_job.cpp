#include <iostream>

#include "jobs/evidence_job.hpp"
#include "jobs/findings.hpp"
#include "jobs/integrate_checks.hpp"
#include "jobs/saved_fit.hpp"
#include "report/curve/curve_text.hpp"
#include "report/html_report.hpp"
#include "report/plots/plot.hpp"
#include "report/predictions.hpp"
#include "table/names.hpp"
#include "text/output_file.hpp"
#include "text/terminal.hpp"

namespace programs {
namespace {

void print_text(const IntegrateJob& job, const Findings& findings, std::ostream& out) {
  if (findings.is_long_curve() && findings.results[0].levels.empty() && !job.true_value) {
    std::vector<Answers> answers;
    for (const Result& result : findings.results) {
      answers.push_back(result.answers);
    }
    out << curve_text(findings, answers) << std::flush;
    print_warnings(pooled_warnings(findings.targets(), answers, true));
  } else {
    for (const Result& result : findings.results) {
      out << text_report(result, job.true_value) << std::flush;
      print_warnings(result.answers.warnings);
    }
  }
  if (findings.yield) {
    out << yield_text(*findings.yield);
  }
}

/// What is asked of a fit. It is made first, so that a bad question is refused before the work.
class Inquiry {
 public:
  /// It refers to `job`.
  Inquiry(const IntegrateJob& job, const Subject& subject, const Inputs& inputs)
      : job_(job),
        subject_(subject),
        scenario_(job.scenario, inputs, subject.law, subject.targets) {
    subject_.law = holding(subject.law, scenario_.held);
    check(job, subject_.law);
    if (!job.points_file.empty()) {
      points_.emplace(job.points_file, job.columns.format, subject.are_inputs_named, subject_.law);
      require(!job.json || subject.targets.size() == 1 || points_->can_repeat(),
              "with --json and several targets, --predict reads its points for each, so give it a "
              "file and not a pipe");
    }
  }
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  void answer(const TableFit& fit) {
    const Findings findings =
        findings_of(job_, subject_, scenario_, fit,
                    points_ ? points_->warnings() : std::vector<bquad::Warning>());
    if (job_.json) {
      print_json(findings, points_ ? &*points_ : nullptr);
    } else if (points_) {
      // Standard output is left to the table of predictions.
      print_text(job_, findings, std::cerr);
      print_predictions(*points_, findings.results);
    } else {
      print_text(job_, findings, std::cout);
    }
    if (!job_.plot_file.empty()) {
      replace_file(job_.plot_file, svg_plot(findings, job_.true_value));
    }
    if (!job_.report_file.empty()) {
      replace_file(job_.report_file, html_report(findings, job_));
    }
  }

 private:
  const IntegrateJob& job_;
  Subject subject_;
  Scenario scenario_;
  std::optional<PointsFile> points_;
};

bool is_one_pattern(const std::vector<std::string>& given, const std::vector<std::string>& names) {
  return given.size() == 1 && is_pattern_among(given[0], names);
}

void answer_from_file(const IntegrateJob& job) {
  auto [subject, fit] = load_fit(job.load_file);
  if (!job.columns.targets.empty()) {
    subject.are_alike = is_one_pattern(job.columns.targets, subject.targets);
    const std::vector<std::string> saved = std::exchange(subject.targets, {});
    const std::vector<TargetFit> fits = std::exchange(fit.targets, {});
    for (const std::string& given : job.columns.targets) {
      for (const std::size_t place :
           names_chosen_by("--target", given, saved, "outputs of " + job.load_file)) {
        require(std::ranges::count(subject.targets, saved[place]) == 0, "the output ",
                in_quotes(saved[place]), " is named twice");
        subject.targets.push_back(saved[place]);
        fit.targets.push_back(fits[place]);
      }
    }
  }
  Inquiry(job, subject, Inputs(subject.law.names)).answer(fit);
}

/// With no --target, the columns that have limits are the targets, unless the table says which are.
ColumnOptions with_limited_targets(ColumnOptions columns, const ScenarioOptions& scenario,
                                   const Table& table) {
  if (columns.targets.empty() && !table.is_runs_table() && !table.names().empty()) {
    for (const std::string& name : scenario.limited_names()) {
      names_chosen_by("--within", name, table.names(), "columns of " + table.file_name());
      columns.targets.push_back(name);
    }
  }
  return columns;
}

void answer_from_table(const IntegrateJob& job) {
  FormatHints hints = with_names(job.columns, job.law.measures);
  std::ranges::copy(job.scenario.limited_names(), std::back_inserter(hints.names));
  Table table(job.file, hints);
  const ColumnOptions columns =
      without_side_columns(with_limited_targets(job.columns, job.scenario, table), job.side, table);
  const std::vector<Index> targets = target_columns(table, columns, job.law.measures);
  check_target_count(job, targets.size());
  const Inputs inputs(table, columns, targets);
  Subject subject{.law = read_law(job.law, inputs, &table, job.columns.format),
                  .targets = {},
                  .are_inputs_named = table.has_header(),
                  .are_alike = is_one_pattern(columns.targets, table.names())};
  if (job.evidence) {
    check(job, subject.law);
    report_evidence(job, table, inputs, targets.front(), subject.law);
    return;
  }
  for (const Index target : targets) {
    subject.targets.push_back(job.name_of(table, target));
  }
  Inquiry inquiry(job, subject, inputs);
  const TableFit fit = fit_table(job, table, inputs, targets, subject.law);
  // First, so that the fit outlives a question that fails.
  if (!job.save_file.empty()) {
    save_fit(job.save_file, subject, fit);
  }
  inquiry.answer(fit);
}

}  // namespace

void run(const IntegrateJob& job) {
  check_options(job);
  if (job.load_file.empty()) {
    answer_from_table(job);
  } else {
    answer_from_file(job);
  }
}

}  // namespace programs
