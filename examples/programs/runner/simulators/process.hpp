#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/simulators/simulator.hpp"

namespace programs {

/// The files in a run's folder that hold its output.
inline constexpr const char* output_file = "stdout.txt";
inline constexpr const char* errors_file = "stderr.txt";

/// Runs the words, with no shell, in the trial's folder. The result has no value, and no failure
/// either if the exit status was 0. Nothing in its session outlives the call. Throws if it cannot
/// start, or if its output cannot be kept.
///
/// No other process starts during `prepare`, so a script that it writes is not left busy.
TrialResult run_process(std::vector<std::string> words, const Trial& trial,
                        const std::function<void()>& prepare);

}  // namespace programs
