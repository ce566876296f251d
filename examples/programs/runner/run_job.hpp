#pragma once

#include "jobs/jobs.hpp"

namespace programs {

struct RunJob {
  /// What is asked of the table in the end. Its file is that of --runs.
  IntegrateJob report;
  /// 0 for the usual number.
  Index max_runs = 0;
  Index jobs = 1;
  /// Each is 0 if it was not given.
  double timeout = 0;
  double absolute_tolerance = 0;
  double relative_tolerance = 0;
  std::string template_file;
  std::vector<std::string> command;
  /// The labels of the results; none for the last word.
  std::vector<std::string> outputs;
  /// Whether the table may be resumed with another command than it was made with.
  bool is_same_model = false;
  std::string url;
  std::string model;
};

void run(RunJob job);

}  // namespace programs
