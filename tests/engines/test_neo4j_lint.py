"""Neo4j's own checker reads every statement that Neo4j would get."""

import json
import subprocess
from pathlib import Path

from memorygraph import catalogue
from memorygraph.engines.bolt import with_twins
from memorygraph.models import RelationshipType
from tests.support import tool_path


def test_every_statement_passes_in_cypher_5_and_25():
    statements = [
        {"name": name, "text": with_twins(text, query), "parameters": list(query.parameters)}
        for name, query in catalogue.load("neo4j").items()
        for text in query.for_types(RelationshipType.SOLVES).statements
    ]
    statements.append({"name": "faulty", "text": "RETURN nothing(undefined)", "parameters": []})
    checker = tool_path("lint/node_modules/@neo4j-cypher/language-support")
    script = Path(__file__).with_name("lint.cjs")
    said = subprocess.check_output(["node", script, checker], input=json.dumps(statements).encode())
    errors = json.loads(said)
    assert {error["name"] for error in errors} == {"faulty"}, errors
