#include "cli/command_line.hpp"

int main(int count, char** arguments) { return programs::integrate_main(count, arguments); }
