#pragma once

#include "runner/simulator.hpp"

namespace programs {

/// A model behind a server that speaks version 1.0 of the UM-Bridge protocol.
class UmBridgeSimulator final : public Simulator {
 public:
  /// `model` may be empty if the server has only one. Throws unless the server answers, and the
  /// model takes so many numbers and gives one.
  UmBridgeSimulator(std::string url, std::string model, Index inputs, double timeout);

  [[nodiscard]] TrialResult run(const Trial& trial) const override;

 private:
  std::string url_;
  std::string model_;
  std::vector<Index> sizes_;  // of its input vectors
};

}  // namespace programs
