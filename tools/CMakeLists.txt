find_package(CLI11 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(heft_command ${sources})
heft_configure(heft_command)
set_target_properties(heft_command PROPERTIES
  OUTPUT_NAME heft RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(heft_command PRIVATE HEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(heft_command PRIVATE heft CLI11::CLI11 CSV::CSV
  nlohmann_json::nlohmann_json ZLIB::ZLIB)
# Each shared library that is loaded adds to the time of every run.
target_link_options(heft_command PRIVATE LINKER:--as-needed)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)

install(TARGETS heft_command)
