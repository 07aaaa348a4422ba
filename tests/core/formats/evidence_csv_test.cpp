// Evidence as CSV, in the forms in which it is saved.
#include <algorithm>
#include <random>

#include "core/formats/csv_cells.hpp"
#include "core/formats/csv_lines.hpp"
#include "core/formats/output_file.hpp"
#include "heft/errors.hpp"
#include "heft/files.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace heft;
using namespace heft::test;

namespace {

using Rows = std::vector<std::string>;

Model example() {
  Network network;
  network.add_variable("Sky", {"None", "NA", "a,b", "Ab"});
  network.add_variable("n", {"1", "0"});
  network.add_variable("Tür", {"True", "False"});
  network.add_variable("ab", {"x"});
  network.add_variable("AB", {"x"});
  network.add_factor({}, {1});
  return network;
}

/// Each row as its number, then its observations or its problem.
Rows rows_at(const std::string& path, const Model& model = example()) {
  const CaseFile file = open_cases(path, model);
  Rows rows;
  for (Case row; file.source(row);) {
    std::string& text = rows.emplace_back(std::to_string(row.number) + ":" + row.problem);
    for (const auto& [variable, state] : row.observed) {
      text += " " + model.variable_name(variable) + "=";
      text += model.state_name(variable, state);
    }
  }
  return rows;
}

Rows rows_of(const std::string& csv, const Model& model = example()) {
  const ScratchFolder folder;
  return rows_at(folder.write("e.csv", csv), model);
}

}  // namespace

TEST_CASE("every way of saving a CSV gives the same rows") {
  const std::string csv = GENERATE(
      as<std::string>(), "Sky,n\nNone,0\n,1\nNA,\n", "Sky,n\rNone,0\r,1\rNA,",
      "\xEF\xBB\xBF\"Sky\";\"n\"\r\n\"None\";\"0\"\r\n\"\";\"1\"\r\n\"NA\";\" \"\r\n\r\n",
      "Sky\tn\nNone\t0\n\t1\nNA\t\n", " SKY , N \n None\xC2\xA0, \"0\" \n , 1\n\" NA \", \n",
      "Sky,n,,\nNone,0.0,,\n,1.0,,,\nNA,,,\n",
      "row,Sky,n,status,Sky=NA\n7,None,0,ok,0\n8,,1,ok,0.5\n9,NA,,bad,\n");
  CAPTURE(csv);
  CHECK(rows_of(csv) == Rows{"2: Sky=None n=0", "3: n=1", "4: Sky=NA"});
}

TEST_CASE("a title is passed over with a notice, and rows keep their lines") {
  const std::string csv = "Sky, seen from a 6\" pipe\n;;\n\nSky;n;Tür\na,b;1;TRUE\n";
  CHECK(rows_of(csv) == Rows{"5: Sky=a,b n=1 Tür=True"});
  const ScratchFolder folder;
  CHECK(mentions(open_cases(folder.write("e.csv", csv), example()).notices.at(0), "e.csv:4"));
}

TEST_CASE("blank cells are a query, and an empty line is not") {
  CHECK(rows_of("Sky,n\n,\n\n \nNA,1\n,\n\n") == Rows{"2:", "5: Sky=NA n=1", "6:"});
  CHECK(rows_of("Sky\tn\n\t\n") == Rows{"2:"});
  CHECK(rows_of("n\n\n\n0\n\"\"\n\n") == Rows{"2:", "3:", "4: n=0", "5:"});
}

TEST_CASE("a bad row has its cause, and spoils no other") {
  const auto [row, cause] = GENERATE(table<std::string, std::string>({
      {"none,1", "has no state 'none'; the nearest are 'None'"},
      {"NA,NA", "variable 'n' has no state 'NA'"},
      {"NA,1.5", "has no state '1.5'"},
      {"NA", "only 1 of the header's 2 cells"},
      {"NA,1,0", "'0' is in column 3"},
      {"\"NA,1", "quote"},
      {"NA,\"1\"x", "quote"},
      {"\xFC,1", "not UTF-8"},
      {std::string(100'000, 'x') + ",1", "xx...'"},
  }));
  const Rows rows = rows_of("Sky,n\n" + row + "\n\"NA\",0\n");
  REQUIRE(rows.size() == 2);
  CAPTURE(rows[0]);
  CHECK((rows[0].starts_with("2:") && mentions(rows[0], cause) && !mentions(rows[0], "=")));
  CHECK(rows[1] == "3: Sky=NA n=0");
}

TEST_CASE("a flawed header refuses the file") {
  const auto [csv, message] = GENERATE(table<std::string, std::string>({
      {"Title\nn;Skye\n1;NA\n",
       ":2: column 2 of the header: there is no variable 'Skye'; the nearest are 'Sky'"},
      {"Skye\nNA\n", ":1: column 1 of the header: there is no variable 'Skye'"},
      {"Sky,Ab\n", ":1: column 2 of the header: there is no variable 'Ab'"},
      {"Sky,id\nn,\n", ":1: column 2 of the header: there is no variable 'id'"},
      {"Sky,Sky=fog\n", ":1: column 2"},
      {"Sky,n,sky\n", ":1: columns 1 and 3 both name 'Sky'"},
      {"Sky,\"n\n", ":1: the header has a quote"},
      {"Sky,T\xFCr\n", ":1: 'T\\xFCr' is not UTF-8"},
      {"row,status\n", ":1: needs a header"},
      {"", ": needs a header"},
      {std::string("n\0\n\0", 4), ": holds NUL bytes"},
  }));
  const std::string said = message_of<InputError>([text = csv] { rows_of(text); });
  CAPTURE(said);
  CHECK(mentions(said, "e.csv" + message));
}

TEST_CASE("a line past the limit is refused") {
  const std::string csv = "n\n" + std::string(CsvLines::kMaxLineBytes + 1, '1');
  CHECK(mentions(message_of<InputError>([&] { rows_of(csv); }), "e.csv:2: the line is longer"));
}

TEST_CASE("gzipped rows are read across chunks, and a cut is noticed") {
  const ScratchFolder folder;
  OutputFile out(folder.path("e.csv.gz"));
  Rows expected;
  // Lines of three bytes put the end of some chunk between a CR and its LF.
  out.write("n\r\n");
  for (int line = 2; line < 80'000; ++line) {
    out.write(std::to_string(line % 2) + "\r\n");
    expected.push_back(std::to_string(line) + ": n=" + std::to_string(line % 2));
  }
  out.commit();
  CHECK((rows_at(folder.path("e.csv.gz")) == expected));
  const std::string packed = folder.read("e.csv.gz");
  CHECK(mentions(message_of<InputError>([&] { rows_of(packed.substr(0, packed.size() / 2)); }),
                 "cut off"));
}

TEST_CASE("any name that is written as a cell reads back") {
  constexpr std::string_view kLetters = "'=-1a,;\" \t";
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::string> names{"=1", "'=1"};
    while (names.size() < 20) {
      std::string name(1 + random() % 4, ' ');
      for (char& letter : name) letter = kLetters[random() % kLetters.size()];
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    Network network;
    const std::string variable = names.back() + "v";
    network.add_variable(variable, names);
    network.add_factor({}, {1});
    std::string csv = csv_field(variable) + "\n";
    Rows expected;
    for (const std::string& name : names) {
      csv += csv_field(name) + "\n";
      expected.push_back(std::to_string(expected.size() + 2) + ": " + variable + "=" + name);
    }
    REQUIRE(rows_of(csv, network) == expected);
  }
}
