#pragma once

// Reading a run's results from what it printed, only where there is one way to do so.

#include <mutex>
#include <string_view>
#include <vector>

#include "runner/simulators/simulator.hpp"

namespace programs {

class ResultReader {
 public:
  /// A result follows each of `labels`; if there are none, the one result is the last word. The
  /// names of `categories` vary from run to run as numbers do, so they are not taken for labels.
  explicit ResultReader(std::vector<std::string> labels = {},
                        std::vector<std::string> categories = {});

  /// The first result sets the form of the line that later ones must have. Any thread may call it.
  TrialResult read(std::string_view output);

  /// As if a result had been read from this line.
  void recall(const std::string& line);

  /// That of the first result, if there has been one.
  [[nodiscard]] std::optional<std::string> usual_line() const;

  /// What the simulator calls the result; empty if it has no label, or there are several.
  [[nodiscard]] std::string name() const;

 private:
  [[nodiscard]] TrialResult after_labels(std::string_view output) const;
  [[nodiscard]] TrialResult last_word(std::string_view output);
  /// The words before the line's last number that could name it.
  [[nodiscard]] std::vector<std::string_view> labels_in(std::string_view line) const;
  [[nodiscard]] bool has_rival(std::string_view earlier, std::string_view last_line) const;

  std::vector<std::string> labels_;
  std::vector<std::string> categories_;
  mutable std::mutex mutex_;
  std::optional<std::string> usual_line_;
};

}  // namespace programs
