from benchmarks.speed import commands, routes


def test_the_speed_benchmark_has_a_case_for_every_command_and_route(tmp_path):
    assert commands.missing() == []
    assert routes.missing(tmp_path) == []


def test_a_forgotten_case_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(commands.CASES, "kg", commands.CASES["kg"].replace("kg info", "kg corpora"))
    monkeypatch.setattr(routes, "CASES", [case for case in routes.CASES if case != "POST / form"])
    assert commands.missing() == ["kg info"]
    assert routes.missing(tmp_path) == ["POST /"]
