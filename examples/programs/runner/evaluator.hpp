#pragma once

#include <memory>

#include "runner/dispatcher.hpp"
#include "runner/records/model_record.hpp"
#include "runner/records/runs_table.hpp"
#include "runner/run_job.hpp"
#include "runner/simulators/output.hpp"

namespace programs {

/// Where a campaign starts from.
struct EarlierRuns {
  RunRows rows;
  /// The points whose output could not be read.
  Matrix unread;
};

/// A job's simulator, with the rules by which its results are read and accepted.
class Evaluator {
 public:
  /// It refers to `job`. Throws if the simulator does not suit the inputs.
  Evaluator(const RunJob& job, std::vector<std::string> inputs, std::vector<Coding> codings);

  /// Throws if the table's values came from another simulator. Otherwise it adds any results that
  /// can now be read from earlier runs' output.
  EarlierRuns resume(RunsTable& table, ModelRecord& record);

  /// Fills in the run's result and its time. Any thread may call it.
  void evaluate(EndedRun& run, const RunsTable& table, const std::atomic<bool>& abandoned);

  /// Once there has been a first result, this shows how it was read and keeps that in the record.
  void note_first_result(ModelRecord& record) const;

  /// Whether it is known how to read the simulator's results.
  [[nodiscard]] bool has_been_read() const;

  /// What the simulator calls its result; empty if it gives no name.
  [[nodiscard]] std::string result_name() const { return reader_.name(); }

 private:
  /// Without the values that are not finite or stand for none.
  [[nodiscard]] TrialResult accepted(TrialResult result) const;
  void require_same_simulator(const ModelRecord& record) const;

  const RunJob& job_;
  std::vector<std::string> inputs_;
  std::vector<Coding> codings_;
  ResultReader reader_;
  std::unique_ptr<Simulator> simulator_;
  /// What tells this simulator from another.
  Json identity_;
  /// The one label, or a sorted list of several.
  Json outputs_;
};

/// Such as "Run 3 failed (exit status 1); see runs.csv.d/00003".
std::string account_of(const EndedRun& failure, const RunsTable& table);

/// The same, with the end of what the run said, and what to do if its output could not be read.
std::string full_account_of(const EndedRun& failure, const RunsTable& table);

}  // namespace programs
