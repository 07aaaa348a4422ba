// The heft command: runs a subcommand, and turns what it throws into a message and an exit code.
#include <fmt/format.h>

#include <new>

#include "heft/errors.hpp"
#include "tools/command_line.hpp"
#include "tools/console.hpp"
#include "tools/signals.hpp"

namespace heft::tools {
namespace {

Exit fail(Exit exit, std::string_view message) {
  print_message("error", message);
  return exit;
}

Exit run(int argc, const char* const* argv) {
  try {
    catch_interrupts();
    const auto invocation = parse_command_line(argc, argv);
    return invocation ? invocation->run(invocation->arguments) : Exit::answered;
  } catch (const UsageError& error) {
    return fail(Exit::bad_usage, error.what());
  } catch (const ImpossibleError& error) {
    return fail(Exit::impossible, error.what());
  } catch (const LimitError& error) {
    return fail(Exit::limit, error.what());
  } catch (const std::bad_alloc&) {
    return fail(Exit::limit, "out of memory");
  } catch (const std::exception& error) {
    return fail(Exit::bad_input, error.what());
  }
}

}  // namespace
}  // namespace heft::tools

int main(int argc, char** argv) { return static_cast<int>(heft::tools::run(argc, argv)); }
