#pragma once

// From a table's rows to a fit of each target.

#include <bquad/outputs.hpp>

#include "jobs/jobs.hpp"

namespace programs {

/// What a fit is of.
struct Subject {
  InputLaw law;
  std::vector<std::string> targets;
  /// Whether the inputs' names came from a header, so that other tables are matched by them.
  bool are_inputs_named = true;
  /// Whether one pattern chose the targets.
  bool are_alike = false;
};

/// One target's surrogate, and what else its rows gave.
struct TargetFit {
  bquad::Surrogate surrogate;
  double plain_average = 0;
  /// The rows that lacked a value.
  Index skipped = 0;
  /// The table's rows that are not among the surrogate's, in order.
  std::vector<Index> left_out{};
  /// The program's own.
  std::vector<bquad::Warning> warnings{};
  /// Its place in `TableFit::outputs`.
  Index output = 0;
};

struct TableFit {
  std::vector<TargetFit> targets;
  /// The same together, if there are several and they have only values, all held in memory.
  std::optional<bquad::Outputs> outputs{};
  std::string file_name{};
  /// Of each of the table's rows. Empty if it was streamed.
  std::vector<std::size_t> lines{};
  /// What the table calls each level, and whether their priorities allow for costs.
  std::vector<double> level_numbers{};
  bool has_costs = false;
  /// If it is a table of bquad-run: the inputs and then the targets of every run, and the seed.
  Matrix runs{};
  std::uint64_t seed = 0;
};

/// It may add warnings to the law.
TableFit fit_table(const IntegrateJob& job, Table& table, const Inputs& inputs,
                   const std::vector<Index>& targets, InputLaw& law);

}  // namespace programs
