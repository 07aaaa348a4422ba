// An encoding as a file that other counters and samplers read.
#include "core/formats/cnf_writer.hpp"
#include "encoder/variable_map.hpp"

namespace heft {

void save(const EncodedNetwork& encoded, const std::string& path) {
  OutputFile file(path);
  write_cnf(encoded.formula, write_variable_map(encoded.variables), file);
  file.commit();
}

}  // namespace heft
