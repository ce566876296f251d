#pragma once

#include <bquad/core/progress.hpp>
#include <bquad/core/warning.hpp>
#include <chrono>
#include <string>

namespace programs {

/// Shows long work on standard error if that is a terminal, and clears the line afterwards.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// It refers to this object.
  bquad::Progress callback();

 private:
  std::chrono::steady_clock::time_point next_ =
      std::chrono::steady_clock::now() + std::chrono::seconds(1);
  /// When the fraction last started again, and where it stands.
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double fraction_ = 0;
  bool shown_ = false;
};

void print_warnings(const std::vector<bquad::Warning>& warnings);

}  // namespace programs
