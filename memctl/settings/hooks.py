"""Settings for what the hooks do."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section


class HookSettings(Section, frozen=True):
    recall: Annotated[bool, Meta(description="Put relevant memories before each prompt.")] = True
    remember: Annotated[bool, Meta(description="Store a prompt that starts with `remember:`.")] = True
    turns: Annotated[bool, Meta(description="Add each finished turn to its session.")] = True
    diary: Annotated[bool, Meta(description="Note each finished turn in the project's diary head.")] = True
    diary_ttl: Annotated[str, Meta(description="How long a diary line lasts: 30d, or never.")] = "never"
    capture: Annotated[bool, Meta(description="Keep whole turns as memories.")] = False
    intake: Annotated[bool, Meta(description="Run automatic intake after turns.")] = True
