#include "cli/command_line.hpp"

int main(int count, char** arguments) { return programs::sample_main(count, arguments); }
