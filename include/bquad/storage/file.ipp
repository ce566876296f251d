#pragma once

#include <algorithm>
#include <bquad/storage/file.hpp>
#include <cerrno>
#include <cmath>
#include <limits>
#include <random>
#include <stdexcept>
#include <system_error>

namespace bquad::detail {

BQUAD_INLINE Record framed(std::string_view kind, const Record& content, const std::string& notes) {
  return {{"format", std::string(fit_format)},
          {"version", fit_format_version},
          {"kind", std::string(kind)},
          {"notes", notes},
          {"fit", content}};
}

BQUAD_INLINE void require_frame(const Record& file) {
  require(file.kind() == Record::Kind::fields && file.has("format") &&
              file["format"].kind() == Record::Kind::text && file["format"].words() == fit_format,
          "it is not a saved fit, but JSON of another kind");
  const double version = file["version"].number();
  require(version <= fit_format_version, "it is in version ", version,
          " of the format, from a later release; this one reads up to version ",
          fit_format_version);
}

BQUAD_INLINE const Record& content_of(const Record& file, std::string_view kind) {
  require(file["kind"].words() == kind, kind == "surrogate"
                                            ? "it holds several outputs; call load_outputs"
                                            : "it holds one output; call load");
  return file["fit"];
}

BQUAD_INLINE std::optional<double> stand_in_for(double value) {
  constexpr double greatest = std::numeric_limits<double>::max();
  return is_finite(value) || std::abs(value) == infinity
             ? std::optional(std::clamp(value, -greatest, greatest))
             : std::nullopt;
}

BQUAD_INLINE double value_of_stand_in(std::optional<double> number) {
  const double value = number.value_or(std::numeric_limits<double>::quiet_NaN());
  return std::abs(value) == std::numeric_limits<double>::max() ? std::copysign(infinity, value)
                                                               : value;
}

BQUAD_INLINE void write_whole(const std::filesystem::path& path,
                              FunctionRef<void(std::ostream&)> write) {
  namespace fs = std::filesystem;
  const fs::path target = fs::weakly_canonical(path);  // a link keeps pointing at the fit
  const fs::file_status existing = fs::status(target);
  require<std::runtime_error>(!fs::exists(existing) || fs::is_regular_file(existing),
                              "cannot save to ", path, ", which is not a plain file");
  fs::path partial = target;
  partial += text('.', std::random_device()(), ".part");
  try {
    std::ofstream stream(partial, std::ios::binary);
    if (stream) {
      if (fs::exists(existing)) {
        fs::permissions(partial, existing.permissions());
      }
      write(stream);
      stream.close();
    }
    require<std::runtime_error>(!stream.fail(), "cannot save to ", path, ": ",
                                std::generic_category().message(errno));
    fs::rename(partial, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

BQUAD_INLINE void read_named(const std::filesystem::path& path,
                             FunctionRef<void(std::istream&)> read) {
  require<std::runtime_error>(!std::filesystem::is_directory(path), "cannot load ", path,
                              ", which is a folder");
  std::ifstream stream(path, std::ios::binary);
  require<std::runtime_error>(stream.is_open(), "cannot load ", path, ": ",
                              std::generic_category().message(errno));
  try {
    read(stream);
  } catch (const std::invalid_argument& error) {
    fail("cannot load ", path, ": ", error.what());
  }
}

}  // namespace bquad::detail
