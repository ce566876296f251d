#pragma once

// The parts of a web page.

#include "jobs/jobs.hpp"
#include "report/plots/svg.hpp"

namespace programs {

inline constexpr const char* page_start = "<!DOCTYPE html>";

/// Every piece of text enters a page through this.
std::string element(const std::string& tag, const std::string& content);

/// The charts side by side, as far as they fit.
std::string figure(const std::vector<Panel>& panels);

/// The first row is the header.
std::string html_table(const std::vector<std::vector<std::string>>& rows);

std::string warning_paragraphs(const std::vector<bquad::Warning>& warnings,
                               const IntegrateJob& job);

/// The whole page, which ends with the command that made it.
std::string html_page(const std::string& body, const IntegrateJob& job);

}  // namespace programs
