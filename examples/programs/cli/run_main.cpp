#include "cli/command_line.hpp"
#include "runner/run_job.hpp"

int main(int count, char** arguments) {
  return programs::run_main(count, arguments, programs::run);
}
