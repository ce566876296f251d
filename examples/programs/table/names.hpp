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

/// The places of the names that match, where * stands for any text and ? for one character. Another
/// letter case serves only if none matches as it is.
std::vector<std::size_t> names_matching(const std::string& pattern,
                                        const std::vector<std::string>& names);

/// Whether `given` has a * or a ?, and is not itself one of the names.
bool is_pattern_among(const std::string& given, const std::vector<std::string>& names);

/// The places of the names that a pattern matches, or that of the one that a name means. Throws,
/// naming the option and calling them `kind`, if there is none.
std::vector<std::size_t> names_chosen_by(const std::string& option, const std::string& given,
                                         const std::vector<std::string>& names,
                                         const std::string& kind);

/// How many of the expected names are among these fields. A position is no name.
std::size_t count_named(const std::vector<std::string>& expected,
                        const std::vector<std::string>& fields);

}  // namespace programs
