#pragma once

// The ways in which a user may give a column's name.

#include <cstddef>
#include <string>
#include <vector>

namespace programs {

/// The places of the names that `given` means, by the first of these that finds any: the same text,
/// another letter case, a position counting from 1, other punctuation, and a name's first words.
std::vector<std::size_t> names_meant_by(const std::string& given,
                                        const std::vector<std::string>& names);

/// How many of the expected names are among these fields. A position is no name.
std::size_t count_named(const std::vector<std::string>& expected,
                        const std::vector<std::string>& fields);

}  // namespace programs
