cmake_minimum_required(VERSION 3.25)
project(local-objects LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(jescape 0.2 REQUIRED)
endif()

add_executable(local-objects local_objects.cpp)
target_link_libraries(local-objects PRIVATE jescape::analysis)
