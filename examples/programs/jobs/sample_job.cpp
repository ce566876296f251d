#include <bquad/sampling/cheapest.hpp>
#include <bquad/sampling/cholesky.hpp>
#include <bquad/sampling/ciq.hpp>
#include <bquad/sampling/nufft.hpp>
#include <bquad/sampling/rff.hpp>
#include <bquad/sampling/sample.hpp>
#include <iostream>

#include "jobs/jobs.hpp"
#include "text/terminal.hpp"

namespace programs {
namespace {

std::vector<bquad::Draw> draws_for(const SampleJob& job, const Inputs& inputs, const Matrix& x) {
  const std::map<Index, double> given = inputs.lengthscales(job.lengthscales);
  Vector lengthscales = Vector::Ones(inputs.size());
  for (Index axis = 0; axis < inputs.size() && job.kernel != "brownian"; ++axis) {
    require(given.contains(axis), "the input ", in_quotes(inputs.names()[axis]),
            " has no --lengthscale");
    lengthscales[axis] = given.at(axis);
  }
  ProgressLine progress;
  const auto draws_by = [&](const auto&... sampler) {
    return bquad::sample_many(make_kernel(job.kernel, lengthscales, job.period), x, job.draws,
                              {.noise_variance = job.noise_variance,
                               .total_variation = job.total_variation,
                               .seed = job.seed,
                               .memory_budget = job.memory_budget,
                               .progress = progress.callback()},
                              sampler...);
  };
  const std::map<std::string, std::function<std::vector<bquad::Draw>()>> samplers{
      {"auto", [&] { return draws_by(); }},
      {"cholesky", [&] { return draws_by(bquad::Cholesky()); }},
      {"rff", [&] { return draws_by(bquad::Rff({job.features})); }},
      {"ciq", [&] { return draws_by(bquad::Ciq()); }},
      {"pciq", [&] { return draws_by(bquad::PreconditionedCiq()); }},
      {"nufft", [&] { return draws_by(bquad::Nufft()); }}};
  return samplers.at(job.method)();
}

void print_draws(const SampleJob& job, const Inputs& inputs, const Matrix& x,
                 const std::vector<Coding>& codings = {}) {
  const std::vector<bquad::Draw> draws = draws_for(job, inputs, x);
  const bquad::Draw& worst =
      *std::max_element(draws.begin(), draws.end(), [](const bquad::Draw& a, const bquad::Draw& b) {
        return a.total_variation_bound < b.total_variation_bound;
      });
  std::cerr << worst.method << ": total variation at most " << worst.total_variation_bound << '\n';
  print_warnings(worst.warnings);
  std::vector<std::string> names = inputs.names();
  const bool y_is_taken = std::any_of(names.begin(), names.end(), [](const std::string& name) {
    return lower_case(name).starts_with('y');
  });
  const std::string stem = y_is_taken ? "draw" : "y";
  const std::vector<std::string> more =
      draws.size() == 1 ? std::vector{stem} : numbered_names(stem, job.draws);
  names.insert(names.end(), more.begin(), more.end());
  print_table(
      names,
      [&](Index row, Index column) {
        return column < x.cols() ? x(row, column) : draws[column - x.cols()].y[row];
      },
      x.rows(), codings);
}

}  // namespace

void run(const SampleJob& job) {
  constexpr Index most_coordinates = 16 * most_values_held;
  if (job.points_file.empty()) {
    require(job.size > 0 && job.dimension > 0, "give --points FILE, or both --n and --dim");
    require(job.size <= most_coordinates / job.dimension, "--n times --dim is past the limit of ",
            most_coordinates);
    print_draws(job, Inputs(numbered_names("x", job.dimension)),
                bquad::Random(job.seed).uniforms(job.size, job.dimension));
    return;
  }
  FormatHints hints = with_names(job.columns, job.lengthscales);
  hints.keeps_totals = true;
  Table table(job.points_file, hints);
  require(!table.names().empty(), table.file_name(), " is empty");
  const Inputs inputs(table, job.columns, {});
  Matrix x = table.read_all(inputs.columns(), most_coordinates);
  print_warnings(table.warnings());
  if (const std::vector<Index> complete = complete_rows(x); std::ssize(complete) < x.rows()) {
    print_warnings({skipped_rows_warning(table, x.rows() - std::ssize(complete))});
    x = x(complete, Eigen::indexing::all).eval();
  }
  require(x.rows() > 0, table.file_name(), " has no rows");
  inputs.refuse_row_counters(x, job.lengthscales);
  print_draws(job, inputs, x, table.codings(inputs.columns()));
}

}  // namespace programs
