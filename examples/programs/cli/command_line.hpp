#pragma once

namespace programs {

// Each returns the program's exit status.
int integrate_main(int count, const char* const* arguments);
int sample_main(int count, const char* const* arguments);
int suggest_main(int count, const char* const* arguments);

struct RunJob;

/// `work` is passed in, so that the other programs need not link it.
int run_main(int count, const char* const* arguments, void (*work)(RunJob));

}  // namespace programs
