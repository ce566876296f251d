#include "command_line.hpp"
#include "jobs.hpp"

int main(int count, char** arguments) {
  return programs::run_main(count, arguments, programs::run);
}
