#pragma once

// The flags that several programs share, and what every program does with its command line.

#include <CLI/CLI.hpp>

#include "jobs/jobs.hpp"

namespace programs {

/// An option that takes one value each time, so that it cannot swallow the file name.
CLI::Option* add_repeated(CLI::App& app, const std::string& name, std::vector<std::string>& values,
                          const std::string& type, const std::string& help);
CLI::Option* add_choice(CLI::App& app, const std::string& name, std::string& value,
                        const std::vector<std::string>& choices, const std::string& help);
/// CLI11 would take a leading zero for the mark of an octal number.
CLI::Option* in_decimal(CLI::Option* option);
CLI::Option* add_count(CLI::App& app, const std::string& name, Index& value, Index most,
                       const std::string& help);
void add_numbers(CLI::App& app, const std::string& name, std::vector<double>& numbers,
                 const std::string& type, const std::string& help, const std::string& group);

/// Returns --samples.
CLI::Option* add_law_options(CLI::App& app, LawOptions& law);
/// The options of the law that bear only on the answer.
void add_total(CLI::App& app, LawOptions& law, CLI::Option* samples);
void add_seed(CLI::App& app, std::uint64_t& seed);
void add_memory_budget(CLI::App& app, std::size_t& bytes);
void add_missing(CLI::App& app, MissingRules& missing, const std::string& group);
void add_table_options(CLI::App& app, ColumnOptions& options);
void add_questions(CLI::App& app, IntegrateJob& job);

/// The end of a program's help: the measures, and then its examples.
std::string with_measures(const std::string& examples);

/// `define` adds the options, and the callback that does the work. Returns the exit status.
int run_program(const char* name, const char* description, int count, const char* const* arguments,
                const std::function<void(CLI::App&)>& define);

}  // namespace programs
