"""Run the tests on every core: python3 tests/run.py [WORD ...] [--without WORD ...]

A word selects or leaves out the tests whose dotted names contain it.
"""

import argparse
import io
import multiprocessing
import os
import sys
import tempfile
import time
import unittest
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent


def modules():
    """Largest first, so that the cores finish together."""
    paths = sorted(HERE.rglob("test_*.py"), key=lambda path: -path.stat().st_size)
    return [".".join(path.relative_to(HERE).with_suffix("").parts) for path in paths]


def cases(suite):
    for test in suite:
        yield from cases(test) if isinstance(test, unittest.TestSuite) else [test]


def run_module(name, words, without):
    """(counts, what went wrong). A module that cannot be imported fails, whatever the words."""
    loader = unittest.TestLoader()
    chosen = [
        test
        for test in cases(loader.loadTestsFromName(name))
        if loader.errors
        or (
            any(word in test.id() for word in words or [""])
            and not any(word in test.id() for word in without)
        )
    ]
    output = io.StringIO()
    result = unittest.TextTestRunner(output, verbosity=0).run(unittest.TestSuite(chosen))
    failed = len(result.failures) + len(result.errors) + len(result.unexpectedSuccesses)
    counts = Counter(ran=result.testsRun, failed=failed, skipped=len(result.skipped))
    return counts, output.getvalue() if failed else ""


def main():
    line = argparse.ArgumentParser(description=__doc__)
    line.add_argument("words", metavar="WORD", nargs="*")
    line.add_argument("--without", metavar="WORD", nargs="+", default=[])
    line.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    args = line.parse_args()
    start, total = time.monotonic(), Counter()
    run = partial(run_module, words=args.words, without=args.without)
    with tempfile.TemporaryDirectory(prefix="muse-memory-cache-") as cache:
        os.environ["MUSE_MEMORY_TESTS_CACHE"] = cache  # hooks compile once for all the workers
        with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("spawn")) as pool:
            for counts, trouble in pool.map(run, modules()):
                total += counts
                print(f"\n{trouble}" if trouble else "." * counts["ran"], end="", flush=True)
    print(f"\nRan {total['ran']} tests in {time.monotonic() - start:.0f}s\n")
    passed = total["ran"] and not total["failed"]
    verdict = "OK" if passed else f"FAILED (failures={total['failed']})"
    print(verdict + (f" (skipped={total['skipped']})" if total["skipped"] else ""))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
