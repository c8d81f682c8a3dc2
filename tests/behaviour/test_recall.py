from datetime import UTC, datetime, timedelta

import pytest

from tests.support import id_in, numbered

TRACE = """Traceback (most recent call last):
  File "/srv/{home}/billing/invoice.py", line {line}, in render_total
    return total / len(items)
  File "/srv/{home}/billing/money.py", line {line}7, in __truediv__
ZeroDivisionError: division by zero in <Money object at {address}> request {request}"""
NOTES = [
    "We chose PostgreSQL over MongoDB because orders need transactions",
    "Run the linter with ruff before every commit",
    "The login page throws a 500 when the session cookie has expired",
    "Images are resized by a background worker that reads from the queue",
    "Deployments go through the staging cluster first",
]


def test_the_retry_story_comes_back_as_a_chain(agent):
    retry = agent.store("Added retry logic around the client", title="retry logic")
    leak = agent.store("Heap grows without bound", title="memory leak", type="problem")
    pool = agent.store("Reuse sockets", title="connection pooling", supersedes=retry)
    agent.link(retry, "CAUSES", leak)
    agent.link(leak, "SOLVED_BY", pool)
    agent.store("An unrelated note")
    reply = agent.tool("recall_memories", query="What happened with the retry logic?")
    assert reply.startswith("**Found 3 relevant memories:**")
    assert agent.recall("What happened with the retry logic?") == [pool, retry, leak]
    assert '"connection pooling" -REPLACES-> "retry logic" -CAUSES-> "memory leak"' in reply
    assert '"connection pooling" -SOLVES-> "memory leak"' in reply
    assert f'Superseded by: "connection pooling" [{pool}]' in reply


def test_an_error_brings_its_fix_while_the_link_holds(agent):
    error = agent.store("ECONNRESET from the payment gateway", type="error")
    fix = agent.store("Turn keep-alive off", type="fix")
    link = agent.link(fix, "SOLVES", error)
    assert agent.recall("ECONNRESET") == [error, fix]
    agent.data("end_relationship", relationship_id=link)
    assert agent.recall("ECONNRESET") == [error]


def test_title_summary_content_and_tags_are_searched(agent):
    key = agent.store("delta", title="alpha", summary="bravo", tags=["authentication", "security"])
    agent.store("something else")
    for query in ("alpha", "bravo", "delta", "authentication security"):
        assert agent.recall(query) == [key]


@pytest.mark.parametrize(
    ("stored", "queries"),
    [
        ("getUserById returns None", ["get_user_by_id", "user id", "getuserbyid"]),
        ("Set hive.exec.max_parallel", ["hive.exec.max_parallel", "parallel exec"]),
        ("Pass --no-verify to git", ["--no-verify", "verify"]),
        ("Fails with ERR_SSL_PROTOCOL and E0425", ["err_ssl_protocol", "ssl", "e0425"]),
        ("Look in src/auth/tokens.py", ["tokens.py", r"src\auth\tokens.py"]),
        ("The Café's naïve caching", ["cafe", "NAIVE", "cached"]),
        ("Database migrations are slow", ["databse", "migartions", "migrat"]),
    ],
)
def test_programmers_text(agent, stored, queries):
    key, *_ = (agent.store(text) for text in [stored, *NOTES])
    for query in queries:
        assert agent.recall(query)[:1] == [key], query


def test_a_pasted_trace_finds_its_error(agent):
    trace = TRACE.format(home="ci", line=41, address="0x7f3a2c", request="9b1de4a0-77aa")
    key = agent.store(trace, title="Empty invoices crash", type="error")
    agent.store('Traceback (most recent call last):\n  File "/srv/app.py", line 8\nKeyError: 3')
    noise = "".join(f"2026-03-01 10:00:{n % 60:02} INFO tick {n * 7919}\n" for n in range(500))
    pasted = noise + TRACE.format(home="dev", line=8, address="0x55d0e1", request="1c2f0e11-03bd")
    assert 15_000 < len(pasted) <= 20_000
    assert agent.recall(pasted)[0] == key


def test_facts_do_not_retire_each_other(agent):
    ids = [agent.store(text) for text in ("billing uses Postgres", "search uses Redis")]
    reply = agent.tool("recall_memories", query="uses")
    assert all(key in reply for key in ids)
    assert "Superseded" not in reply


def test_a_near_match_is_pointed_out_and_can_be_superseded(agent):
    assert not any("Similar" in agent.tool("store_memory", content=note) for note in NOTES)
    old = agent.store("API port is 8080", importance=1)
    reply = agent.tool("store_memory", content="API port is 9090", importance=0)
    assert f'- "API port is 8080" [{old}]' in reply
    agent.link(id_in(reply), "REPLACES", old)
    assert agent.recall("API port") == agent.recall("API port 8080") == [id_in(reply), old]


def test_importance_and_project_break_ties_and_bury_nothing(agent):
    elsewhere = {"project_path": "/elsewhere"}
    best = agent.store("Kafka consumer lag alarm", importance=0, context=elsewhere)
    weak = agent.store("Kafka consumer groups", importance=1)
    assert agent.recall("kafka consumer lag alarm") == [best, weak]
    ours = agent.store("tie one")
    theirs = agent.store("tie two", context=elsewhere)
    minor = agent.store("tie six", context=elsewhere, importance=0.1)
    assert agent.recall("tie") == [ours, theirs, minor]
    assert agent.recall("tie", project_path="/elsewhere") == [theirs, minor]


def test_one_word_of_five_is_a_lead_in_a_small_store_and_chance_in_a_large_one(agent):
    key, question = agent.store("The camping trip"), "camping recipes favourite banana muffins"
    assert agent.recall(question) == [key]
    agent.load([{"id": f"m{n}", "content": f"note {n}"} for n in range(400)])
    assert agent.recall(question) == []
    assert agent.recall("camping recipes") == [key]


def test_the_snippet_shows_the_matching_passage(agent):
    agent.store("Filler words. " * 200 + "The zookeeper quorum was lost. " + "More. " * 200)
    assert "zookeeper quorum was lost" in agent.tool("recall_memories", query="zookeeper quorum")


def test_a_turn_brings_its_answer_and_a_named_month_its_memories(agent):
    turn = {"type": "conversation", "valid_from": "2023-05-08"}
    question = agent.store("Ana: Which editor do you like?", **turn)
    answer = agent.store("Bo: Helix, by far.", links=[{"type": "FOLLOWS", "to": question}], **turn)
    june, _ = (agent.store(f"Outage {m}", valid_from=f"2023-{m}-20") for m in ("06", "09"))
    assert set(agent.recall("favourite editor")) == {question, answer}
    assert agent.recall("outage in June 2023")[0] == june


def test_scores_add_up_from_their_parts(reader):
    for note in NOTES:
        reader.store(note)
    reader.embedded()
    best = reader.data("recall_memories", query="session cookie expired")["hits"][0]
    assert {"keywords", "meaning"} <= best["parts"].keys()
    assert sum(best["parts"].values()) == pytest.approx(best["score"], abs=1e-3)


def test_meaning_finds_what_shares_no_word_and_admits_to_nothing(reader):
    ids = [reader.store(note) for note in NOTES]
    reader.embedded()

    def best(query):
        hit = reader.data("recall_memories", query=query)["hits"][0]
        return hit["memory"]["id"], hit["match"]

    assert best("which relational database did we pick")[0] == ids[0]
    assert best("scaling photos asynchronously")[0] == ids[3]
    assert best("login page 500 session cookie") == (ids[2], "high")
    assert best("sign-in authentication failure") in ((ids[2], "low"), (ids[2], "medium"))
    for unrelated in ("best recipe for banana bread", "who won the football match"):
        assert reader.tool("recall_memories", query=unrelated).startswith("No memories found")


def test_the_end_of_a_long_memory_is_found_by_meaning(reader):
    ending = "Our puppy barks at the postman and chews the sofa, so it is going to a dog trainer. "
    key = reader.store("The compiler emits a warning for unused imports. " * 150 + ending * 6)
    for note in NOTES:
        reader.store(note)
    reader.embedded()
    reply = reader.tool("recall_memories", query="canine obedience lessons")
    assert key in reply
    assert "puppy" in reply


def test_vectors_follow_edits_and_filters(reader):
    key = reader.store("Our puppy needs a trainer", title="Note")
    fix = reader.store("The dog bit a courier", type="fix")
    reader.embedded()
    assert reader.recall("canine obedience", memory_types=["fix"]) == [fix]
    reader.tool("update_memory", memory_id=key, content="Quarterly taxes are due in April")
    reader.tool("delete_memory", memory_id=fix)
    reader.embedded()
    assert reader.recall("canine obedience") == []
    assert reader.recall("IRS filing deadline") == [key]


def test_reindexing_gives_the_same_answers(reader):
    reader.load([{"id": f"m{n}", "content": f"{NOTES[n % 5]} {n}"} for n in range(60)])
    reader.embedded()
    before = reader.recall("which database for orders")
    reader.data("reindex")
    reader.embedded()
    assert reader.recall("which database for orders") == before != []


def test_the_index_rebuilds_itself_for_another_analyser(agent, monkeypatch):
    key = agent.store("original words")
    monkeypatch.setattr("memorygraph.text.analysis.VERSION", "another")
    monkeypatch.setattr("memorygraph.text.analysis.token_terms", lambda token: (token[::-1],))
    agent.restart()
    assert agent.recall("words") == [key]


def test_a_relative_date_lifts_matches_and_lists_only_when_nothing_else_is_asked(reader):
    yesterday = (datetime.now(UTC) - timedelta(days=1)).isoformat()
    old = reader.store("Kubernetes evicts the workers", valid_from="2020-01-01")
    earlier = reader.store("Renamed the billing tables", valid_from=yesterday)
    today = [reader.store(note) for note in [*NOTES[:4], "Kubernetes needs a newer chart"]]
    reader.embedded()
    assert reader.recall("kubernetes today") == [today[-1], old]
    assert reader.recall("terraform today") == []
    assert reader.recall("what did we do yesterday") == [earlier]
    assert set(reader.recall("What have we worked on today?")) == set(today)


def test_memories_that_share_the_callers_files_rise(agent, home):
    def about(name, **context):
        return agent.store(
            f"Timeouts need care {name}", context={"files_involved": [name], **context}
        )

    pool, cache = about("src/pool.py"), about("src/cache.py")
    theirs = about("src/pool.py", project_path="/elsewhere")
    assert agent.recall("timeouts") == [cache, pool, theirs]
    assert agent.recall("timeouts", files=[str(home.project / "src/pool.py")]) == [
        pool,
        cache,
        theirs,
    ]
    assert agent.recall("", files=["./src/pool.py"]) == [pool]
    assert agent.recall("banana bread", files=["src/pool.py"]) == []


def test_the_reply_is_spent_on_the_best_hits(agent):
    steps = "Drain the queue, stop the consumers and raise the limit. " * 9
    best = agent.store(f"{steps}Then restart.", title="Kafka consumer lag alarm")
    agent.load({"id": f"m{n}", "title": f"Lag {n}", "content": "Filler. " * 80} for n in range(25))
    reply = agent.tool("recall_memories", query="kafka consumer lag alarm")
    assert (numbered(reply), "Then restart." in reply) == ([best], True)
    reply = agent.tool("recall_memories", query="kafka consumer lag filler", limit=10)
    assert reply.count("Content:") == 1
    reply = agent.tool("recall_memories", query="lag filler", limit=21)
    assert (len(numbered(reply)), "Filler. " * 70 in reply) == (21, True)
    assert len(agent.data("recall_memories", query="lag filler")["hits"]) == 20


@pytest.mark.parametrize(
    ("stored", "related", "unrelated"),
    [
        (
            "База данных падает при развёртывании",
            "база данных падает",
            "Какой сегодня прогноз погоды",
        ),
        ("Η βάση δεδομένων πέφτει κάθε βράδυ", "βάση δεδομένων", "Ποια συνταγή έχει μουσακά"),
        ("部署时数据库连接被拒绝", "数据库连接", "今天中午吃什么"),
        (
            "Die Datenbank stürzt beim Ausrollen ab",
            "Datenbank stürzt",
            "Welchen Kuchen backen wir morgen",
        ),
    ],
)
def test_a_language_that_the_model_cannot_read_is_matched_by_words(
    reader, stored, related, unrelated
):
    key = reader.store(stored)
    reader.embedded()
    assert (reader.recall(related), reader.recall(unrelated)) == ([key], [])


def test_a_filter_on_a_list_holds_for_matches_by_stem(agent):
    context = {"languages": ["python"], "frameworks": ["flask"]}
    wanted = agent.store("An otter holt", tags=["river"], context=context)
    agent.store("An otter pup")
    assert agent.search("otters", tags=["river"]) == [wanted]
    for filters in ({"tags": ["river"]}, {"languages": ["python"]}, {"frameworks": ["flask"]}):
        found = agent.data("search_memories", query="otters", **filters)
        assert [hit["memory"]["id"] for hit in found["hits"]] == [wanted]
