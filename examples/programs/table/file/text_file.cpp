#include "table/file/text_file.hpp"

#include <iconv.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>

#include "table/fields.hpp"
#include "text/messages.hpp"

namespace programs {
namespace {

std::shared_ptr<void> converter_from(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  require(reinterpret_cast<std::intptr_t>(converter) != -1, "--encoding is ", in_quotes(encoding),
          ", but must be one that iconv -l lists, such as UTF-16 or windows-1252");
  return {converter, [](void* open) { iconv_close(static_cast<iconv_t>(open)); }};
}

struct Converted {
  std::size_t size = 0;
  bool is_valid = true;
};

/// Takes from `bytes` the whole characters that fit.
Converted convert(const std::shared_ptr<void>& converter, std::string& bytes, std::span<char> out) {
  char* from = bytes.data();
  char* to = out.data();
  std::size_t left = bytes.size();
  std::size_t room = out.size();
  errno = 0;
  iconv(static_cast<iconv_t>(converter.get()), &from, &left, &to, &room);
  const bool is_valid = left == 0 || errno != EILSEQ;
  bytes.erase(0, bytes.size() - left);
  return {out.size() - room, is_valid};
}

/// Why a file that starts so cannot be read, and what to do; empty if it may be text.
std::string foreign_form(std::string_view start, const FormatHints& hints) {
  using namespace std::string_view_literals;
  const std::string save = "; save the table as CSV";
  const auto packed = [](const std::string& packer) {
    return "compressed by " + packer + "; unpack it with " + packer +
           " -d, or pipe it in and give - for its name";
  };
  const auto wide = [&](const std::string& encoding) {
    return hints.encoding.empty() ? "in " + encoding + "; " +
                                        hints.remedy("--encoding " + encoding, "save it in UTF-8")
                                  : "";
  };
  for (const auto& [signature, form] : {
           std::pair{"\xFF\xFE\0\0"sv, wide("UTF-32")},
           {"\0\0\xFE\xFF"sv, wide("UTF-32")},
           {"\xFF\xFE"sv, wide("UTF-16")},
           {"\xFE\xFF"sv, wide("UTF-16")},
           {"PK\x03\x04"sv, "a workbook (xlsx or ods) or a zip archive" + save},
           {"\xD0\xCF\x11\xE0"sv, "an Excel workbook (xls)" + save},
           {"\x1F\x8B"sv, packed("gzip")},
           {"BZh91AY"sv, packed("bzip2")},
           {"\xFD"
            "7zXZ"sv,
            packed("xz")},
           {"\x28\xB5\x2F\xFD"sv, packed("zstd")},
           {"PAR1\x15"sv, "a Parquet file" + save},
           {"\x93NUMPY"sv, "a NumPy array (npy)" + save},
           {"\x89HDF"sv, "an HDF5 or netCDF file" + save},
           {"MATLAB 5.0 MAT-file"sv, "a MATLAB file (mat)" + save},
           {"%PDF-"sv, "a PDF document" + save},
       }) {
    if (start.starts_with(signature)) {
      return form;
    }
  }
  return "";
}

}  // namespace

bool is_utf8(std::string_view text) {
  std::string bytes(text);
  std::string copy(text);
  convert(converter_from("UTF-8"), bytes, copy);
  return bytes.empty();
}

std::string encoding_advice(std::string_view text, const FormatHints& hints) {
  return is_utf8(text) ? ""
                       : ". The file is not in UTF-8; " +
                             hints.remedy("its encoding, such as --encoding windows-1252",
                                          "save it in UTF-8");
}

TextFile::TextFile(const std::string& path, FormatHints hints)
    : name_(path == "-" ? "standard input" : path),
      hints_(std::move(hints)),
      file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb"),
            [](std::FILE* file) { return file == stdin ? 0 : std::fclose(file); }) {
  require(file_ != nullptr, "cannot open ", path, ": ", std::strerror(errno));
  if (path != "-" && std::filesystem::is_regular_file(path)) {
    size_ = std::filesystem::file_size(path);
  }
}

std::size_t TextFile::read(std::span<char> out) {
  if (hints_.encoding.empty()) {
    return read_bytes(out);
  }
  if (consumed_ == 0) {
    converter_ = converter_from(hints_.encoding);
  }
  constexpr std::size_t block_size = 1U << 16U;
  std::string block(block_size, '\0');
  unconverted_.append(block.data(), read_bytes(block));
  const auto [size, is_valid] = convert(converter_, unconverted_, out);
  require(is_valid && (size > 0 || unconverted_.empty()), name_, ": byte ",
          consumed_ - unconverted_.size() + 1, " starts no character of ", hints_.encoding,
          "; check --encoding");
  return size;
}

std::size_t TextFile::read_bytes(std::span<char> out) {
  const std::size_t size = std::fread(out.data(), 1, out.size(), file_.get());
  require(std::ferror(file_.get()) == 0, "cannot read ", name_, ": ", std::strerror(errno));
  if (consumed_ == 0) {
    const std::string form = foreign_form({out.data(), size}, hints_);
    require(form.empty(), name_, " is ", form);
  }
  consumed_ += size;
  return size;
}

double TextFile::fraction() const {
  return size_ > 0 ? static_cast<double>(consumed_) / static_cast<double>(size_) : 0;
}

void TextFile::rewind() {
  require(std::fseek(file_.get(), 0, SEEK_SET) == 0, "cannot read ", name_, " again");
  consumed_ = 0;
  unconverted_.clear();
}

}  // namespace programs
