"""schemathesis against a server on loopback. MEMCTL_FUZZ_EXAMPLES=50 makes it thorough."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from memctl.server.routes import endpoints
from tests.serving import serving

EXAMPLES = int(os.environ.get("MEMCTL_FUZZ_EXAMPLES", "3"))
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


def test_generated_requests_meet_no_server_error(memctl):
    memctl.load(["Billing uses Postgres", {"text": "Ada likes tea", "user": "ada", "tags": ["people"]}])
    with serving(memctl) as served:
        served.store.sessions.append("chat", "user", "Remember: we release on Thursdays.")
        token = served.token()
        document = served.request(token, "GET", "/openapi.json").json()
        # A made-up head or user in a header would turn nearly every request away at the door.
        for path in document["paths"].values():
            for route in path.values():
                route["parameters"] = [each for each in route["parameters"] if "$ref" not in each]
        operations = [each.ok() for each in schemathesis.openapi.from_dict(document).get_all_operations()]
        assert len(operations) == len(endpoints())
        for operation in operations:
            modes = (operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode)
            valid, invalid = modes

            @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
            @given(valid | invalid if EXAMPLES > 3 else valid)
            def check(case):
                headers = {"Authorization": f"Bearer {token}"}
                case.call_and_validate(base_url=served.url, headers=headers, checks=CHECKS)

            check()
    memctl.run("fsck")
