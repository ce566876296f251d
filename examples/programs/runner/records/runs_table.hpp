#pragma once

#include <filesystem>
#include <tuple>

#include "inputs/input_law.hpp"
#include "runner/records/recovery.hpp"
#include "runner/simulators/simulator.hpp"

namespace programs {

struct RunRecord {
  Vector point;
  Index number = 0;
  double seconds = 0;
  RunValues values;
  std::string failure;
};

/// Runs, one in each row. A value that a run lacks is not finite.
struct RunRows {
  Matrix x;
  Matrix y;

  void add(const RunRecord& run);
  [[nodiscard]] Index size() const { return x.rows(); }
  /// Whether the run gave any value.
  [[nodiscard]] bool succeeded(Index row) const { return y.row(row).array().isFinite().any(); }
};

/// The --runs table. People open it and save it during a campaign, so it is never held open, and a
/// journal of its rows is kept until it has been seen to have them all.
class RunsTable {
 public:
  /// Makes the file if need be, and repairs it. Throws if it is another kind of table, or is for
  /// other inputs or outputs.
  RunsTable(std::string path, RunsColumns columns, std::vector<Coding> codings);
  RunsTable(const RunsTable&) = delete;
  RunsTable& operator=(const RunsTable&) = delete;
  ~RunsTable();

  /// Throws at a bad row.
  [[nodiscard]] RunRows rows(const MissingRules& missing, bool log_likelihoods) const;

  /// A number that no run has had, not even one that was interrupted.
  Index next_number() { return ++last_number_; }

  [[nodiscard]] std::filesystem::path folder_of(Index number) const;
  /// Of the runs whose folders exist, in order.
  [[nodiscard]] std::vector<Index> folder_numbers() const;

  /// The rows are on the disk when this returns.
  void append(const std::vector<RunRecord>& runs);

  /// Puts back any rows that a save has dropped.
  void restore();

 private:
  /// What changes when a file is saved.
  using Stamp = std::tuple<std::uintmax_t, std::uintmax_t, std::filesystem::file_time_type>;

  [[nodiscard]] Stamp stamp() const;
  [[nodiscard]] std::filesystem::path journal_path() const { return path_ + ".d/journal.csv"; }
  [[nodiscard]] std::string line_of(const RunRecord& run) const;
  void repair(Moment moment, std::size_t new_rows);

  std::string path_;
  RunsColumns columns_;
  std::vector<Coding> codings_;
  std::vector<std::string> header_;
  std::string journal_;
  Stamp stamp_;
  Index last_number_ = 0;
};

}  // namespace programs
