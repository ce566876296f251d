#pragma once

// Where a fit is written, and the frame around it. The text between is the business of save.hpp.

#include <bquad/core/function_ref.hpp>
#include <bquad/ensemble/records/record.hpp>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace bquad::detail {

/// What the first field of a saved fit says.
inline constexpr std::string_view fit_format = "bquad fit";

/// Of all but the members, which have their own. Every later release opens every earlier version.
inline constexpr Index fit_format_version = 1;

/// `kind` says what the content is, such as "surrogate".
Record framed(std::string_view kind, const Record& content, const std::string& notes);

/// Throws `std::invalid_argument` unless it is a saved fit in a version that this release knows.
void require_frame(const Record& file);

/// The content, which must be of this kind.
const Record& content_of(const Record& file, std::string_view kind);

/// JSON has neither NaN nor infinities, so null and the greatest doubles stand for them.
std::optional<double> stand_in_for(double value);
double value_of_stand_in(std::optional<double> number);

/// Writes beside the path, and renames only a whole file. Throws `std::runtime_error` if it cannot.
void write_whole(const std::filesystem::path& path, FunctionRef<void(std::ostream&)> write);

/// Any `std::invalid_argument` from `read` comes to name the file.
void read_named(const std::filesystem::path& path, FunctionRef<void(std::istream&)> read);

}  // namespace bquad::detail

#ifndef BQUAD_COMPILED
#include <bquad/storage/file.ipp>
#endif
