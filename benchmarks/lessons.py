"""Checks every lesson's claims on 20 other seeds: `python -m benchmarks.lessons [ID]...`."""

import sys

from core.lessons.checking import check_claims
from core.lessons.files import find_lesson
from core.lessons.shipped import shipped_files
from core.progress import finish

SEEDS, NEEDED = 20, 18


def main(names: list[str]) -> int:
    failures = 0
    for name in names or shipped_files():
        findings = finish(check_claims(find_lesson(name), SEEDS))
        weakest = min(findings, key=lambda finding: finding.holds_on)
        print(
            f"{name:<13}{len(findings):>3} claims; the weakest: {weakest.holds_on}/{SEEDS}",
            flush=True,
        )
        for finding in findings:
            if not finding.holds or finding.holds_on < NEEDED:
                failures += 1
                print(f"  FAILS: {finding}")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
