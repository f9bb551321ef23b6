"""Counts the test cases in Meson's JSON logs, looking inside cmocka's and pytest's runs."""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

CMOCKA_CASE = re.compile(r"^\[ +(OK|SKIPPED|FAILED) +\] (\w+)$", re.MULTILINE)
PYTEST_TOTALS = re.compile(r"^[= ]*(\d+ \w+(?:, \d+ \w+)*) in [\d.]+s", re.MULTILINE)
OUTCOMES = {"OK": "passed", "SKIP": "skipped", "SKIPPED": "skipped"}


def count_cases(result: str, output: str) -> Counter[str]:
    """The cases of one Meson test; the test itself is the one case if its output names none."""
    cases = Counter(OUTCOMES.get(word, "failed") for word, _ in set(CMOCKA_CASE.findall(output)))
    for totals in PYTEST_TOTALS.findall(output)[-1:]:
        for number, word in re.findall(r"(\d+) (passed|failed|skipped)", totals):
            cases[word] += int(number)
    outcome = OUTCOMES.get(result, "failed")
    if not cases or (outcome != "passed" and not cases[outcome]):
        cases[outcome] += 1
    return cases


def read_tests(log: Path) -> list[dict[str, str]]:
    """Meson's records; any other log is the output of one run of pytest."""
    text = log.read_text(encoding="utf-8")
    if log.suffix == ".json":
        return [json.loads(line) for line in text.splitlines()]
    return [{"name": log.stem, "result": "OK", "stdout": text}]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-skips", action="store_true", help="fail if a case was skipped")
    parser.add_argument("logs", nargs="+", type=Path)
    arguments = parser.parse_args()

    total: Counter[str] = Counter()
    for log in arguments.logs:
        for test in read_tests(log):
            cases = count_cases(test["result"], test.get("stdout") or "")
            total += cases
            if cases["skipped"]:
                print(f"{test['name']}: {cases['skipped']} skipped")

    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    is_good = total["passed"] and not total["failed"] and not (skipped and arguments.no_skips)
    return 0 if is_good else 1


if __name__ == "__main__":
    sys.exit(main())
