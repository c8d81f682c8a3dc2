# Each target installs what it needs, in .venv and .tools.
PYTHON ?= python3
# FalkorDBLite needs Python 3.12 or later.
ENGINE_PYTHON ?= $(firstword $(wildcard $(HOME)/.pyenv/versions/3.12*/bin/python) python3.12)
# The folder of evaluation sets for `make bench`.
DATA ?=
CLIENTS = @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 @google/gemini-cli@0.72.0 \
	opencode-ai@1.19.5
PIP = -m pip install --quiet --disable-pip-version-check
UV = .venv/bin/uv
PYTEST = -m pytest --numprocesses 2
# The release of Neo4j to test on. Those of 2025 and later need Java 21, which JAVA_HOME may name.
NEO4J ?= 5.26.30
# The commits of releases 1.0.0 and 1.1.0.
RELEASED = .tools/release-377ab03/ready .tools/release-1221cc3/ready

.PHONY: demo test test-slow test-engines test-neo4j test-sdk test-clients test-windows lint docs \
	bench bench-engines soak fuzz lock neo4j

demo: .venv/ready
	.venv/bin/python -m scripts.demo

test: .venv/ready .tools/model .tools/original/ready
	.venv/bin/python $(PYTEST) $(ARGS)

test-slow: .venv/ready .tools/model .tools/original/ready $(RELEASED) .tools/git/ready
	.venv/bin/python $(PYTEST) -m slow $(ARGS)

# FalkorDBLite runs the same queries as FalkorDB, so it gets only the tests of storing and locking.
test-engines: .tools/engines/ready .tools/model .tools/lint/ready .tools/turso/ready \
		.tools/axe/ready
	.tools/engines/bin/python $(PYTEST) -m 'engines and not neo4j' --engine falkordb $(ARGS)
	.tools/engines/bin/python $(PYTEST) $(addprefix tests/behaviour/test_,memories.py \
		concurrency.py console.py undo.py) --engine falkordblite $(ARGS)

# This needs Java and Maven.
test-neo4j: .venv/ready .tools/model neo4j
	.venv/bin/python $(PYTEST) -m neo4j --engine neo4j $(ARGS)

# CrewAI needs an older `mcp` than we do. The server comes from .venv, as on a user's machine.
test-sdk: .venv/ready .tools/frameworks/ready .tools/crewai/ready
	PATH="$(CURDIR)/.venv/bin:$$PATH" .tools/frameworks/bin/python -m pytest sdk/tests \
		--ignore sdk/tests/test_crewai.py
	PATH="$(CURDIR)/.venv/bin:$$PATH" .tools/crewai/bin/python -m pytest sdk/tests/test_crewai.py

test-clients: .venv/ready .tools/model .tools/clients/ready
	.venv/bin/python $(PYTEST) -m clients $(ARGS)

# This needs micromamba, and Debian's wine, wine64 and binutils-mingw-w64-x86-64.
test-windows: .venv/ready
	.venv/bin/python -m tests.windows.wine $(ARGS)

docs: .venv/ready
	.venv/bin/python -m scripts.generate

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy --strict
	.venv/bin/mypy --strict --platform win32 --cache-dir .mypy_cache/win32
	.venv/bin/mypy --strict --platform darwin --cache-dir .mypy_cache/darwin
	.venv/bin/lint-imports

bench: .venv/ready
	@test -n "$(DATA)" || { echo "Name the evaluation sets: make bench DATA=folder"; exit 2; }
	.venv/bin/python -m scripts.bench "$(DATA)" $(ARGS)
	.venv/bin/python -m scripts.generate

bench-engines: .tools/engines/ready neo4j
	.tools/engines/bin/python -m scripts.bench "$(DATA)" --parts engines neo4j-scale $(ARGS)

soak: .venv/ready
	.venv/bin/python -m scripts.soak $(ARGS)

fuzz: .venv/ready
	.venv/bin/python $(PYTEST) --hypothesis-profile long --timeout 0 tests/formats/test_parsers.py \
		tests/catalogue/test_guard.py tests/behaviour/test_model.py tests/rules $(ARGS)

lock: .venv/ready
	$(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra neo4j --extra falkordb --group dev --group bench -o requirements.lock

.venv/ready: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/python $(PIP) 'uv>=0.8,<1'
	$(UV) pip install --quiet --compile-bytecode --python .venv -r requirements.lock --editable .
	touch $@

.tools/model: | .venv/ready
	.venv/bin/python -m scripts.fetch_model $@

.tools/original/ready: | .venv/ready
	$(UV) venv --quiet --clear --python .venv/bin/python .tools/original
	$(UV) pip install --quiet --python .tools/original memorygraphMCP==0.12.4 'mcp<2' httpx
	touch $@

.tools/release-%/ready: | .venv/ready
	$(UV) venv --quiet --clear --python .venv/bin/python $(@D)
	$(UV) pip install --quiet --compile-bytecode --python $(@D) \
		"memorygraph @ git+file://$(CURDIR)@$$(git rev-parse $*)"
	touch $@

.tools/engines/ready: requirements.lock pyproject.toml | .venv/ready
	$(UV) venv --quiet --clear --python $(ENGINE_PYTHON) .tools/engines
	$(UV) pip install --quiet --compile-bytecode --python .tools/engines -r requirements.lock \
		--editable '.[all]' falkordb-bin==1.4.1
	touch $@

neo4j: .tools/neo4j-$(NEO4J)/ready
	ln -sfn neo4j-$(NEO4J) .tools/neo4j

.tools/neo4j-%/ready:
	mvn --quiet --batch-mode --file scripts/neo4j-pom.xml dependency:copy-dependencies \
		-Dneo4j.version=$* -DincludeScope=runtime -DoutputDirectory=$(CURDIR)/$(@D)
	touch $@

.tools/frameworks/ready: sdk/pyproject.toml | .venv/ready
	$(UV) venv --quiet --clear --python .venv/bin/python .tools/frameworks
	$(UV) pip install --quiet --python .tools/frameworks pytest pytest-timeout 'langchain>=1,<2' \
		autogen-agentchat autogen-ext --editable 'sdk[langchain,llamaindex,autogen]'
	touch $@

.tools/crewai/ready: sdk/pyproject.toml | .venv/ready
	$(UV) venv --quiet --clear --python .venv/bin/python .tools/crewai
	$(UV) pip install --quiet --python .tools/crewai pytest pytest-timeout --editable 'sdk[crewai]'
	touch $@

# The newest Git, and Jujutsu.
.tools/git/ready:
	micromamba create --quiet --yes --prefix $(CURDIR)/.tools/git --channel conda-forge git jujutsu
	touch $@

.tools/clients/ready:
	npm install --silent --ignore-scripts --prefix .tools/clients $(CLIENTS)
	touch $@

.tools/turso/ready:
	npm install --silent --prefix .tools/turso turso@0.6.0
	touch $@

.tools/axe/ready:
	npm install --silent --prefix .tools/axe axe-core@4.11.0
	touch $@

.tools/lint/ready:
	npm install --silent --prefix .tools/lint @neo4j-cypher/language-support@2.0.0-next.38
	touch $@
