#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

#include "inputs/input_law.hpp"

namespace programs {

struct RunRecord {
  Vector point;
  Index number = 0;
  double seconds = 0;
  /// Nothing if it failed.
  std::optional<double> value;
  std::string failure;
};

/// The --runs table, which no other bquad-run can open while this object lasts.
class RunsTable {
 public:
  /// Makes the file if need be, and removes a last line that was torn. Throws if it is another kind
  /// of table, is for other inputs, or is in use.
  RunsTable(const std::string& path, const Inputs& inputs, std::vector<Coding> codings,
            bool log_likelihoods);

  /// Those that it held when it was opened: the inputs, and then a value that is not finite if the
  /// run failed.
  [[nodiscard]] const Matrix& earlier_rows() const { return earlier_rows_; }

  /// A number that no run has had, not even one that was interrupted.
  Index next_number() { return ++last_number_; }

  [[nodiscard]] std::filesystem::path folder_of(Index number) const;

  /// The row is on the disk when this returns. If it throws, the table is as it was.
  void append(const RunRecord& run);

 private:
  void mend_last_line(std::size_t last_good_line);
  void write(const std::string& line);

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::vector<Coding> codings_;
  std::vector<Index> axes_;  // of each of its input columns
  Matrix earlier_rows_;
  Index last_number_ = 0;
};

}  // namespace programs
