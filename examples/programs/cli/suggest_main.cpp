#include "cli/command_line.hpp"

int main(int count, char** arguments) { return programs::suggest_main(count, arguments); }
