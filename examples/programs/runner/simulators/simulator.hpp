#pragma once

// Whatever gives values for a point.

#include <atomic>
#include <bquad/core/types.hpp>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "text/messages.hpp"

namespace programs {

/// A run whose output passes this is ended, and has failed.
inline constexpr std::size_t most_output_mebibytes = 64;

struct Trial {
  bquad::Vector point;
  /// For this run alone. It may not exist yet.
  std::filesystem::path folder;
  /// In seconds; 0 for none.
  double timeout = 0;
  /// Once this is set, the run is to be given up.
  const std::atomic<bool>* abandoned = nullptr;
};

/// What a failure seems to be due to.
enum class Fault : std::uint8_t {
  point,
  /// It ended well, but no result could be read from what it printed.
  output,
  /// A scheduler or a network ends runs so, but a point can too.
  unsure,
  /// The simulator was never reached.
  cluster
};

/// One for each output, or none if the run failed. A run may lack some, but not all.
using RunValues = std::vector<std::optional<double>>;

struct TrialResult {
  /// They need not be finite.
  RunValues values{};
  /// Why there are no values. It has no commas or quotes, since the table holds it.
  std::string failure{};
  Fault fault = Fault::point;
  /// The line from which the value was read, or the end of what the simulator said of a failure.
  std::string said{};

  [[nodiscard]] bool has_failed() const { return values.empty(); }
};

class Simulator {
 public:
  Simulator() = default;
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;
  virtual ~Simulator() = default;

  /// Several threads call it at once. It throws if no run could succeed.
  [[nodiscard]] virtual TrialResult run(const Trial& trial) = 0;
};

inline std::string timeout_reason(const Trial& trial) {
  return text("timed out after ", trial.timeout, " s");
}

inline std::string overlong_reason() {
  return text("output passed ", most_output_mebibytes, " MiB");
}

}  // namespace programs
