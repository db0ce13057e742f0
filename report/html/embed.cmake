# Joins the page, its scripts and the system's copies of Chart.js, d3-hierarchy and Prism into a source
# file of jescape::report. It runs at configure time, and again when one of them changes.

find_file(JESCAPE_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED
  DOC "Chart.js 3 (Debian: libjs-chart.js)")
find_file(JESCAPE_D3_HIERARCHY d3-hierarchy.min.js PATHS /usr/share/nodejs/d3-hierarchy/dist REQUIRED
  DOC "d3-hierarchy (Debian: node-d3-hierarchy)")
find_path(JESCAPE_PRISM_DIR prism-core.min.js PATHS /usr/share/nodejs/prismjs/components REQUIRED
  DOC "The components of Prism (Debian: node-prismjs)")
find_file(JESCAPE_CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED)
find_file(JESCAPE_D3_HIERARCHY_LICENCE copyright PATHS /usr/share/doc/node-d3-hierarchy NO_DEFAULT_PATH REQUIRED)
find_file(JESCAPE_PRISM_LICENCE copyright PATHS /usr/share/doc/node-prismjs NO_DEFAULT_PATH REQUIRED)

# Sets `variable` to the texts of the files, one after the other.
function(jescape_read_files variable)
  set(joined "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} text)
    string(APPEND joined "${text}\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

block()
  set(web ${CMAKE_CURRENT_LIST_DIR}/web)
  set(scripts dom model charts lines overview filters sites source site flame heap main)
  list(TRANSFORM scripts REPLACE ".+" "${web}/\\0.js")
  set(grammars core clike java kotlin scala)
  list(TRANSFORM grammars REPLACE ".+" "${JESCAPE_PRISM_DIR}/prism-\\0.min.js")

  jescape_read_files(page ${web}/page.html)
  jescape_read_files(STYLE ${web}/style.css)
  jescape_read_files(SCRIPTS ${scripts})
  jescape_read_files(LIBRARIES ${JESCAPE_CHART_JS} ${JESCAPE_D3_HIERARCHY} ${grammars})
  jescape_read_files(LICENCES ${JESCAPE_CHART_JS_LICENCE} ${JESCAPE_D3_HIERARCHY_LICENCE} ${JESCAPE_PRISM_LICENCE})
  string(REPLACE "</script" "<\\/script" LIBRARIES "${LIBRARIES}")
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" LIBRARIES "${LIBRARIES}")
  string(REPLACE "<" "&lt;" LICENCES "${LICENCES}")
  set(DATA ")asset\"sv;\nconst std::string_view page_after_data = R\"asset(")
  string(CONFIGURE "${page}" page @ONLY)

  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/html_assets.cpp @ONLY CONTENT [[
#include "report/html/assets.h"
using namespace std::string_view_literals;
namespace jescape::report {
const std::string_view page_before_data = R"asset(@page@)asset"sv;
}
]])
endblock()

target_sources(jescape-report PRIVATE ${PROJECT_BINARY_DIR}/html_assets.cpp)
