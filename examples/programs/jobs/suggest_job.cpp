#include <bquad/active/design.hpp>
#include <variant>

#include "jobs/jobs.hpp"
#include "text/terminal.hpp"

namespace programs {
namespace {

/// With no file, the inputs are those that the options name, or --dim numbered ones.
Inputs inputs_without_table(const SuggestJob& job) {
  const std::vector<std::string> names =
      job.columns.inputs.empty() ? numbered_names("x", job.dimension) : job.columns.inputs;
  return Inputs(names.empty() ? named_inputs(job.law, job.columns.format) : names);
}

/// Each target chooses its share of the points. They take turns to lead, from one call to the next.
Matrix planned_points(const SuggestJob& job, const Inputs& inputs, const InputLaw& law,
                      const Matrix& rows) {
  const Index targets = rows.cols() - inputs.size();
  require(targets == 1 || !job.goal.is_probability(), "--above and --below take one --target");
  Matrix points(job.count, inputs.size());
  for (Index turn = 0, chosen = 0; chosen < job.count; ++turn) {
    const Index share = (job.count - turn + targets - 1) / targets;
    GoalPlanner planner(law, job.goal);
    planner.tell_table(rows, inputs.size() + (rows.rows() + turn) % targets);
    planner.expect(points.topRows(chosen));
    const Matrix more = planner.ask(share);
    points.middleRows(chosen, more.rows()) = more;
    chosen += more.rows();
    if (more.rows() < share) {
      if (chosen == 0) {
        throw bquad::MeasureUsedUp();
      }
      print_warnings({{"measure_used_up", "These are all the points that the measure has left."}});
      return points.topRows(chosen);
    }
  }
  return points;
}

void suggest(const SuggestJob& job, const Inputs& inputs, const InputLaw& law, const Matrix& rows) {
  const auto lattice = [&](const auto& measure) {
    return bquad::lattice_design(measure, job.count, job.goal.seed);
  };
  const Matrix points =
      job.lattice ? std::visit(lattice, law.measure) : planned_points(job, inputs, law, rows);
  print_warnings(law.warnings);
  print_table(
      inputs.names(), [&](Index row, Index column) { return points(row, column); }, points.rows(),
      law.codings);
}

}  // namespace

void run(const SuggestJob& job) {
  if (!job.file.empty()) {
    if (Table table(job.file, with_names(job.columns, job.law.measures)); !table.names().empty()) {
      const std::vector<Index> targets = target_columns(table, job.columns, job.law.measures);
      const Inputs inputs(table, job.columns, targets);
      InputLaw law = read_law(job.law, inputs, &table, job.columns.format);
      std::vector<Index> columns = inputs.columns();
      columns.insert(columns.end(), targets.begin(), targets.end());
      if (job.goal.evidence) {
        require(targets.size() == 1, "--evidence takes one --target");
        table.holds_log_likelihoods(targets.front());
      }
      const Matrix rows = table.read_all(columns, most_values_held, targets);
      check_rows(rows, inputs, job.law, law);
      print_warnings(table.warnings());
      suggest(job, inputs, law, rows);
      return;
    }
  }
  const Inputs inputs = inputs_without_table(job);
  suggest(job, inputs, read_law(job.law, inputs, nullptr, job.columns.format),
          Matrix(0, inputs.size() + 1));
}

}  // namespace programs
