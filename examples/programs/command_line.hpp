#pragma once

namespace programs {

// Each returns the program's exit status.
int integrate_main(int count, const char* const* arguments);
int sample_main(int count, const char* const* arguments);
int suggest_main(int count, const char* const* arguments);

}  // namespace programs
