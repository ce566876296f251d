#include "report/html.hpp"

#include <bquad/core/version.hpp>

#include "text/advice.hpp"

namespace programs {
namespace {

/// The page is well-formed XML too, so that a strict parser can check it.
constexpr const char* page_head = R"(
<html lang="en">
<head>
<meta charset="utf-8"/>
<meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<style>
body { font: 16px/1.5 sans-serif; color: #111; background: white; max-width: 880px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere; }
h2 { margin-top: 1.6em; font-size: 1.2em; }
table { border-collapse: collapse; margin: 0.8em 0; font-size: 0.92em; }
th, td { text-align: left; vertical-align: top; padding: 0.3em 1.2em 0.3em 0; border-bottom: 1px solid #ddd; }
th, td + td { overflow-wrap: break-word; }
.wide { overflow-x: auto; }
svg { max-width: 100%; height: auto; vertical-align: top; }
.warning { background: #fff4e0; border-left: 4px solid #d94801; padding: 0.5em 1em; }
.key { display: inline-block; margin-right: 1em; padding-left: 0.4em; border-left: 1.2em solid; line-height: 1.2; }
pre { background: #f4f4f4; padding: 0.8em; white-space: pre-wrap; }
</style>
)";

/// As a POSIX shell would read it.
std::string command_text(std::string command, const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    std::string word;
    bool plain = !argument.empty();
    for (const unsigned char c : argument) {
      plain = plain &&
              (std::isalnum(c) != 0 ||
               std::string_view("-_./=,:+").find(static_cast<char>(c)) != std::string_view::npos);
      word += c == '\'' ? "'\\''" : std::string(1, static_cast<char>(c));
    }
    command += plain ? " " + word : " '" + word + "'";
  }
  return command;
}

}  // namespace

std::string element(const std::string& tag, const std::string& content) {
  return "<" + tag + ">" + escaped(content) + "</" + tag.substr(0, tag.find(' ')) + ">\n";
}

std::string figure(const std::vector<Panel>& panels) {
  std::string charts;
  for (const Panel& panel : panels) {
    charts += panel.svg();
  }
  return "<div>\n" + charts + "</div>\n";
}

std::string html_table(const std::vector<std::vector<std::string>>& rows) {
  std::string table = "<div class='wide'><table>\n";
  for (const std::vector<std::string>& row : rows) {
    table += "<tr>";
    for (const std::string& cell : row) {
      table += element(&row == &rows.front() ? "th" : "td", cell);
    }
    table += "</tr>\n";
  }
  return table + "</table></div>\n";
}

std::string warning_paragraphs(const std::vector<bquad::Warning>& warnings,
                               const IntegrateJob& job) {
  std::string paragraphs;
  for (const bquad::Warning& warning : warnings) {
    paragraphs += element("p class='warning'",
                          "Warning: " + (job.has_flags ? in_flags(warning) : warning.message));
  }
  return warnings.empty() ? element("p", "No check gave a warning.") : paragraphs;
}

std::string html_page(const std::string& body, const IntegrateJob& job) {
  return page_start + std::string(page_head) +
         element("title", "bquad report on " + job.file + job.load_file) + "</head>\n<body>\n" +
         body + element("h2", "How this was made") +
         element("p", text("bquad ", bquad::version, " wrote this page, for the command:")) +
         element("pre", command_text(job.program, job.arguments)) + "</body>\n</html>\n";
}

}  // namespace programs
