"""Which store to use."""

from typing import Annotated

from msgspec import Meta

from memctl.settings import Section, read_section


class StoreSettings(Section, frozen=True):
    url: Annotated[
        str,
        Meta(
            pattern=r"^(local$|postgres(ql)?://)",
            description="`local` for the file, or a postgresql:// URL. MEMCTL_STORE overrides it.",
        ),
    ] = "local"


def store_url(env: dict[str, str], config: str) -> str:
    return env.get("MEMCTL_STORE", "").strip() or read_section(config, StoreSettings).url
