// Reads statements as JSON, and prints the errors that Neo4j's checker finds in them.
const { lintCypherQuery, testData } = require(process.argv[2]);
const { functions, procedures } = testData.mockSchema;
const errors = [];
for (const { name, text, parameters } of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  const known = { functions, procedures, parameters: Object.fromEntries(parameters.map((p) => [p, ""])) };
  for (const version of ["CYPHER 5", "CYPHER 25"]) {
    for (const { severity, message } of lintCypherQuery(`${version} ${text}`, known).diagnostics) {
      if (severity === 1) errors.push({ name, version, message });
    }
  }
}
console.log(JSON.stringify(errors));
