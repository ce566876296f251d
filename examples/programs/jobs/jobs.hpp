#pragma once

// What each program does, once its command line has been read.

#include <bquad/fit.hpp>
#include <cstdint>
#include <optional>

#include "inputs/scenario.hpp"
#include "inputs/side_columns.hpp"
#include "jobs/planning.hpp"

namespace programs {

struct ModelFlags {
  std::string kernel = "auto";
  std::string method = "auto";
  double period = 1;
  std::optional<double> tolerance;
  /// Of a low-rank model.
  std::optional<Index> size;
  bool learn_frequencies = false;
  std::uint64_t seed = 0;
  std::size_t memory_budget = bquad::default_memory_budget;
  bquad::Execution execution;
};

/// What is asked beyond the integral.
struct Questions {
  bool spread = false;
  std::vector<double> quantiles;
  std::vector<double> above;
  std::vector<double> below;
  bool sensitivity = false;
  bool shapley = false;
  /// The answer for the one threshold, if the points were chosen for it.
  std::optional<bquad::Quantity> planned_probability{};
  /// Their indices are found with `sensitivity`.
  std::vector<InputGroup> groups{};
};

struct IntegrateJob {
  std::string file;
  ColumnOptions columns;
  LawOptions law;
  ModelFlags model;
  std::vector<std::string> lengthscales;
  std::optional<double> noise_variance;
  std::optional<bquad::Interval> bounds;
  bool without_noise = false;
  std::optional<double> true_value;
  bool json = false;
  std::string plot_file;
  Questions questions;
  std::string points_file;
  std::string report_file;
  bool evidence = false;
  std::string posterior_file;
  SideOptions side;
  ScenarioOptions scenario;
  std::string save_file;
  /// A saved fit, which takes the place of `file` and `law`.
  std::string load_file;

  /// Whether the table's points are known to have been chosen for its one probability or its yield.
  bool is_search = false;
  /// What to call the values, if not by their column's name.
  std::string target_name;
  /// The command as it was given, for the report.
  std::string program = "bquad-integrate";
  std::vector<std::string> arguments;
  /// Whether the report's warnings name flags, in place of the library's options.
  bool has_flags = true;

  [[nodiscard]] std::string name_of(const Table& table, Index target) const {
    return target_name.empty() ? table.names()[target] : target_name;
  }
};

struct SampleJob {
  std::string points_file;
  ColumnOptions columns;
  Index size = 0;
  Index dimension = 0;
  std::string kernel;
  std::vector<std::string> lengthscales;
  double period = 1;
  double noise_variance = 0;
  std::string method = "auto";
  std::optional<double> total_variation;
  Index features = 4096;
  Index draws = 1;
  std::uint64_t seed = 0;
  std::size_t memory_budget = bquad::default_memory_budget;
};

struct SuggestJob {
  std::string file;
  ColumnOptions columns;
  LawOptions law;
  Index dimension = 0;
  Index count = 1;
  bool lattice = false;
  Goal goal;
};

/// Thrown when a signal ends the work.
struct Interrupted : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Throws if the job would be refused, whatever its table holds.
void check(const IntegrateJob& job, const InputLaw& law);

void run(const IntegrateJob& job);
void run(const SampleJob& job);
void run(const SuggestJob& job);

}  // namespace programs
