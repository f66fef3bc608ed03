"""Writers in processes of their own get in while something long-lived uses the store."""

import sys

from memctl.__main__ import main
from tests.hardship.forking import Forked
from tests.serving import speaking_mcp


def test_twenty_processes_remember_at_once_while_mcp_reads(scene):
    def writer(text):
        return Forked(scene.ann, main, prepare=lambda: setattr(sys, "argv", ["memctl", "remember", text]))

    texts = {f"Racer number {n} was here" for n in range(20)}
    with speaking_mcp(scene.ann) as ask:
        writers = list(map(writer, texts))
        assert "Fridays" in str(ask("tools/call", name="recall", arguments={"query": "deploys"}))
        assert [each.result().code for each in writers] == [0] * 20
    assert texts <= set(scene.ann.texts())
