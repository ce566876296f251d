#pragma once

// The files that a program writes.

#include <string>

namespace programs {

/// Whether the two paths lead to one file, which need not exist yet.
bool is_same_file(const std::string& a, const std::string& b);

/// Throws now, and not after the work, if the file could not be written.
void require_writable(const std::string& path);

/// Throws if `option` would replace a file that holds something, and does not begin with `start`
/// as those that it writes do. `kind` is such as "a plot".
void require_same_kind(const std::string& option, const std::string& path, const std::string& start,
                       const std::string& kind);

/// Writes beside the file and then renames, so that an interrupted run leaves no half of it.
void replace_file(const std::string& path, const std::string& content);

}  // namespace programs
