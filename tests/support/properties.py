"""Seeded, quick property tests, skipped where Hypothesis is not installed.

@for_all(lambda st: {"text": st.text()})
def test_it_round_trips(self, text): ...

`setUp` runs once for all the examples, so a test that writes gives each its own names.
"""

from importlib.util import find_spec

from support import _RUN, needs


def for_all(strategies, examples=100):
    """`strategies` takes `hypothesis.strategies` and gives a strategy for each argument."""

    def decorate(test):
        @needs(find_spec("hypothesis"), "needs Hypothesis")
        def run(self):
            import hypothesis
            import hypothesis.configuration
            import hypothesis.strategies

            hypothesis.configuration.set_hypothesis_home_dir(_RUN / "hypothesis")

            @hypothesis.settings(
                max_examples=examples,
                derandomize=True,
                database=None,
                deadline=None,
                suppress_health_check=list(hypothesis.HealthCheck),
            )
            @hypothesis.given(
                values=hypothesis.strategies.fixed_dictionaries(strategies(hypothesis.strategies))
            )
            def check(values):
                test(self, **values)

            check()

        run.__name__ = test.__name__
        return run

    return decorate
