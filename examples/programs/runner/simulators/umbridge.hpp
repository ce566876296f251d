#pragma once

#include <vector>

#include "runner/simulators/server_queue.hpp"

namespace programs {

/// A model behind a server that speaks version 1.0 of the UM-Bridge protocol.
class UmBridgeSimulator final : public Simulator {
 public:
  /// `model` may be empty if the server has only one. Throws unless the server answers, and the
  /// model takes and gives so many numbers.
  UmBridgeSimulator(std::string url, std::string model, bquad::Index inputs, bquad::Index outputs,
                    double timeout, bool gives_log_likelihoods);

  [[nodiscard]] TrialResult run(const Trial& trial) override;

  [[nodiscard]] const std::string& model() const { return model_; }

 private:
  std::string url_;
  std::string model_;
  bquad::Index outputs_;
  bool gives_log_likelihoods_;
  std::vector<bquad::Index> sizes_;  // of its input vectors
  ServerQueue queue_;
};

}  // namespace programs
