#include <bquad/active/planner.hpp>

#include "jobs.hpp"

namespace programs {
namespace {

/// With no file, the inputs are those that the measures name, or --dim numbered ones.
Inputs inputs_without_table(const SuggestJob& job) {
  std::vector<std::string> names =
      job.columns.inputs.empty() ? numbered_names("x", job.dimension) : job.columns.inputs;
  if (names.empty()) {
    for (const std::string& text : job.measures) {
      names.push_back(parse_assignment(text).column);
      require(
          !names.back().empty(),
          "with no file, name the input in each --measure, as in x='uniform(0,1)', or give --dim");
    }
  }
  return Inputs(names);
}

/// `rows` holds the inputs and then the value, which is NaN for a run that has not finished.
void suggest(const SuggestJob& job, const Inputs& inputs, const Matrix& rows) {
  bquad::Planner planner(inputs.measure(job.measures), {job.noise_variance, job.seed});
  std::vector<Index> finished;
  std::vector<Index> running;
  for (Index row = 0; row < rows.rows(); ++row) {
    (std::isnan(rows(row, inputs.size())) ? running : finished).push_back(row);
  }
  if (!finished.empty()) {
    const Matrix known = rows(finished, Eigen::all);
    planner.tell(known.leftCols(inputs.size()), known.rightCols(1));
  }
  planner.expect(Matrix(rows(running, Eigen::all)).leftCols(inputs.size()));
  const Matrix points = planner.ask(job.count);
  print_table(
      inputs.names(), [&](Index row, Index column) { return points(row, column); }, points.rows());
}

}  // namespace

void run(const SuggestJob& job) {
  if (!job.file.empty()) {
    if (Table table(job.file, job.columns.format); !table.names().empty()) {
      const std::vector<Index> targets = target_columns(table, job.columns, job.measures);
      require(targets.size() == 1,
              "--target is given more than once, but points are chosen for one");
      const Inputs inputs(table, job.columns, targets);
      std::vector<Index> columns = inputs.columns();
      columns.push_back(targets[0]);
      const Matrix rows = table.read_all(columns, most_values_held, targets[0]);
      inputs.refuse_row_counters(rows, job.measures);
      suggest(job, inputs, rows);
      return;
    }
  }
  const Inputs inputs = inputs_without_table(job);
  suggest(job, inputs, Matrix(0, inputs.size() + 1));
}

}  // namespace programs
