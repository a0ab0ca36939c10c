import pytest

from tests.support.stack import refusing_url

pytestmark = pytest.mark.processes


def failures(stack):
    result = stack.run("doctor")
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    lines = result.stdout.splitlines()
    return {
        line.removeprefix("FAIL  ").partition(":")[0]: lines[number + 1]
        for number, line in enumerate(lines)
        if line.startswith("FAIL")
    }


def test_an_empty_folder_and_no_model_server(stack):
    stack.environment["OLLAMA_HOST"] = refusing_url()
    remedies = failures(stack)
    assert remedies.keys() == {"Migrations", "Model server"}
    assert "advisor migrate" in remedies["Migrations"]
    assert "OLLAMA_HOST" in remedies["Model server"]


def test_no_worker_and_a_missing_model(stack, model):
    model.missing.add("qwen3")
    stack.run("migrate", check=True)
    remedies = failures(stack)
    assert remedies.keys() == {"Worker", "Model qwen3"}
    assert "advisor serve" in remedies["Worker"]
    assert "advisor prepare_models" in remedies["Model qwen3"]


def test_absent_services(stack):
    address = refusing_url().removeprefix("http://")
    stack.environment["DATABASE_URL"] = f"postgresql://advisor@{address}/advisor"
    stack.environment["REDIS_URL"] = f"redis://{address}"
    remedies = failures(stack)
    assert "DATABASE_URL" in remedies["Database"]
    assert "REDIS_URL" in remedies["Broker"]


def test_damaged_files(stack):
    stack.environment |= {"DATABASE_URL": "", "REDIS_URL": ""}
    (stack.folder / "data").mkdir()
    for name in ["advisor.sqlite3", "queue.sqlite3"]:
        (stack.folder / "data" / name).write_text("This is no database. " * 50)
    assert failures(stack).keys() == {"Database", "Broker"}
