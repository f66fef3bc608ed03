import pytest

from memctl.model.credentials import redact

# Put together here, so that no scanner takes this file for a leak.
BODY = "a1B2c3D4e5" * 4
SECRETS = [
    ("The key is {}", "sk-proj-" + BODY),
    ("use {} for CI", "ghp_" + BODY[:36]),
    ("aws id {}", "AKIA" + "Q3EGRZ7T2M4NXW5B"),
    ("bot: {}", "xoxb-" + "1234567890-abcdefghij"),
    ("stripe {}", "sk_live_" + BODY[:24]),
    ("maps {}", "AIza" + BODY[:35]),
    ("cookie {}", ".".join(("eyJ" + BODY[:16], "eyJ" + BODY[:20], BODY))),
    ("Authorization: Bearer {}", BODY),
    ("postgres://app:{}@db.example/shop", "plum-otter-91"),
    ("DB_PASSWORD={}", "plum-otter-91"),
    ('{{"api_key": "{}"}}', "f81d4fae7dec11d0"),
    ("password: {}", "hunter2!x"),
    ("The wifi password is {} for guests", "Tr0ub4dor&3"),
    ("export AWS_SECRET_ACCESS_KEY={}", BODY),
    ("数据库密码是{}", "plum-otter-91"),
    ("key:\n{}\nend", "-----BEGIN RSA PRIVATE" + f" KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----"),
]
HARMLESS = [
    "The password policy requires 12 characters",
    "The admin password is stored in 1Password",
    "Passwords are hashed with argon2id; the secret is rotated monthly",
    "The token is valid for 3600 seconds",
    "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8",
    "The tenant is 123e4567-e89b-12d3-a456-426614174000",
    "sha256:" + "9f86d081884c7d65" * 4,
    "Set DB_PASSWORD=$DB_PASSWORD or API_KEY=<your key>",
    "token = os.environ['TOKEN']",
    "max_token=4096",
    "We use sk-learn-compatible-estimators-everywhere",
    "See https://example.org:8443/a@b and git@example.org:team/app.git",
    "postgres://app:${PASSWORD}@db.example/shop",
    "The file starts with -----BEGIN PRIVATE KEY-----, as PEM does.",
]


@pytest.mark.parametrize(("around", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_just_the_secret_is_redacted_and_only_once(around, secret):
    cleaned = around.format("[redacted]")
    assert redact(around.format(secret)) == (cleaned, 1)
    assert redact(cleaned) == (cleaned, 0)


@pytest.mark.parametrize("text", HARMLESS)
def test_prose_hashes_and_placeholders_pass(text):
    assert redact(text) == (text, 0)


@pytest.mark.parametrize("where", [[], ["A note", "--tag"], ["A note", "--source"]])
def test_remember_refuses_a_credential_without_repeating_it(memctl, where):
    assert "plum" not in memctl.fails(5, "remember", *where, "DB_PASSWORD=plum-otter-91")
    assert memctl.texts() == []


def test_import_redacts_every_field_and_counts(memctl, save, imported):
    name = save(
        "m.jsonl",
        '{"text": "DB_PASSWORD=plum-otter-91 on staging"}\n{"text": "Fine"}\n'
        '{"text": "Settings", "source": "ftp://a:plum-otter-92@host", "env": {"password": "plum-otter-93"}}',
    )
    assert "Redacted 3 credentials (m.jsonl:1, m.jsonl:3)" in memctl.run("import", name).err
    memories = imported(name)
    assert "DB_PASSWORD=[redacted] on staging" in memories
    assert "plum" not in str(memories)


def test_an_error_does_not_quote_the_line(memctl, save):
    assert "plum" not in memctl.fails(5, "import", save("m.json", '[{"text": DB_PASSWORD=plum-otter-91}]'))
