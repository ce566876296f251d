#pragma once

// The signs that a cluster, and not the simulator, is behind how a command ends or waits.

#include <string_view>

#include "runner/simulators/simulator.hpp"

namespace programs {

/// `signal` is 0 if it exited by itself. `errors` is the end of its standard error.
TrialResult judged_exit(int signal, int status, std::string_view errors);

/// Whether srun or salloc has said that the job waits, and not yet that it has started.
bool is_queued(std::string_view errors);

}  // namespace programs
