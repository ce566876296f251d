#pragma once

#include <string>
#include <vector>

#include "runner/simulator.hpp"

namespace programs {

struct ProcessEnd {
  /// Empty if it exited with status 0.
  std::string failure;
  /// The ends of its standard output and error.
  std::string output;
  std::string errors;
};

/// Runs the words, with no shell, in the trial's folder, where stdout.txt and stderr.txt get its
/// output. None of its process group outlives the call. Throws if it cannot start, or if its output
/// cannot be kept.
ProcessEnd run_process(std::vector<std::string> words, const Trial& trial);

}  // namespace programs
