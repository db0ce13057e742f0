// The page around the report's data, with its scripts and libraries. report/html/embed.cmake defines it.
#pragma once

#include <string_view>

namespace jescape::report {

extern const std::string_view page_before_data;
extern const std::string_view page_after_data;

}  // namespace jescape::report
