#pragma once

// Whatever gives a value for a point.

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>

#include "table/table.hpp"

namespace programs {

/// A run whose output passes this is ended, and has failed.
inline constexpr std::size_t most_output_mebibytes = 64;

struct Trial {
  Vector point;
  /// For this run alone. It may not exist yet.
  std::filesystem::path folder;
  /// In seconds; 0 for none.
  double timeout = 0;
  /// Once this is set, the run is to be given up.
  const std::atomic<bool>* abandoned = nullptr;
};

struct TrialResult {
  /// It need not be finite.
  std::optional<double> value{};
  /// Why there is no value.
  std::string failure{};
  /// The end of what the simulator said of it.
  std::string complaint{};
};

class Simulator {
 public:
  Simulator() = default;
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  virtual ~Simulator() = default;

  /// Several threads call it at once. It throws if the fault is not this run's, so that the point
  /// is not recorded as failed.
  [[nodiscard]] virtual TrialResult run(const Trial& trial) const = 0;
};

inline std::string timeout_reason(const Trial& trial) {
  return text("timed out after ", trial.timeout, " s");
}

inline std::string overlong_reason() {
  return text("output passed ", most_output_mebibytes, " MiB");
}

/// The last word of the text that is a number, including nan and inf.
std::optional<double> last_number(std::string_view text);

}  // namespace programs
