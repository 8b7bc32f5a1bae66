"""In a real kernel. The work waits until its progress has been shown, so nothing rests on the clock."""

import pytest
from jupyter_client.manager import start_new_kernel

from tourmodel.runtime.notebook import Display

SETUP = """
import sys, time, tourmodel as tm
from tourmodel.runtime import notebook
from tourmodel.experiments.batch.run import batch
from tourmodel.runtime.budget import Budget

notebook.PATIENCE, put, shown = 0, notebook.Display._put, []
notebook.Display._put = lambda self, bundle: (put(self, bundle), shown.append(bundle))

def wait_for(heard):
    budget.say("a <long> stage")
    while not any("LONG" in str(line) for line in heard):
        time.sleep(0.01)

def second_hangs(model):
    time.sleep(600 * (model.board.size > 9))
"""


@pytest.fixture(scope="module")
def execute():
    """The outputs of a cell. It is interrupted once a display holds `until`."""
    manager, client = start_new_kernel(startup_timeout=300)

    def execute(code, until=None):
        outputs = []

        def hear(message):
            nonlocal until
            if message["msg_type"] in ("display_data", "update_display_data", "execute_result"):
                outputs.append(message["content"]["data"].get("text/html", message["content"]["data"]))
                if until and until in outputs[-1]:
                    until = manager.interrupt_kernel()

        client.execute_interactive(code, output_hook=hear, stop_on_error=False, timeout=300)
        return outputs

    execute(SETUP)
    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_long_work_shows_its_stage_and_then_clears_it(execute):
    outputs = execute("budget = Budget(); budget.supervise(lambda: wait_for(shown), None, str.upper)")
    assert "A &lt;LONG&gt; STAGE" in outputs[-2] and outputs[-1] == ""


def test_not_if_the_caller_takes_the_progress(execute):
    code = "budget, heard = Budget(), []; budget.supervise(lambda: wait_for(heard), heard.append, str.upper)"
    assert execute(code) == []


@pytest.mark.parametrize("call", ["batch(models, strategy=second_hangs", "tm.compare(models, second_hangs"])
def test_an_interrupt_leaves_the_rows_so_far_in_sight_and_in_reach(execute, call):
    outputs = execute(f"models = ['3x3', '4x4']; {call}, time_limit=900)", until=">3x3</th>")
    assert ">3x3</th>" in outputs[-1] and "Interrupted" in outputs[-1]
    assert execute("[row.model for row in sys.last_value.result.rows]") == [{"text/plain": "['3x3']"}]


def test_elsewhere_nothing_is_shown(capsys):
    Display().leave("a stage", pytest.fail)
    assert capsys.readouterr() == ("", "")
