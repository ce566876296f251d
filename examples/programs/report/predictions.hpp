#pragma once

// --predict, which holds one block of points at a time.

#include <functional>

#include "report/result.hpp"

namespace programs {

class PointsFile {
 public:
  /// Finds the columns of the inputs that are not held. A file that can be read twice has its rows
  /// checked too, so that a bad one is refused before anything is fitted or printed.
  PointsFile(const std::string& path, const FormatHints& format, bool inputs_are_named,
             const InputLaw& law);

  [[nodiscard]] bool can_repeat() const { return table_.can_rewind(); }

  /// About the lines that were left out. Those of a pipe are printed once it has been read.
  [[nodiscard]] const std::vector<bquad::Warning>& warnings() const { return warnings_; }

  void for_each_block(const std::function<void(const Matrix&)>& use);

 private:
  const InputLaw& law_;
  Table table_;
  std::vector<Index> columns_;
  std::vector<bquad::Warning> warnings_;
};

/// CSV: the inputs, and then each target's mean, sd and 95% interval.
void print_predictions(PointsFile& points, const std::vector<Result>& results);

/// Predicts one block of points, and adds to `warnings` any of a kind that is not there yet.
bquad::Prediction predict_noting(const Result& result, const Matrix& x,
                                 std::vector<bquad::Warning>& warnings);

}  // namespace programs
