"""A small store with something on every screen. All of it is made up."""

from datetime import UTC, datetime, timedelta

from memctl import Write

NOTES = [
    (
        0,
        "procedural",
        "deploy",
        "Deploys to Production go out on Tuesdays, after the Staging smoke tests pass",
    ),
    (0, "fact", "billing", "Billing stores invoices in Postgres and publishes each payment to Kafka"),
    (0, "profile", "style", "Prefers short commit messages, with the reason in the body"),
    (
        1,
        "episodic",
        "deploy incident",
        "The Checkout release was rolled back because Redis ran out of memory",
    ),
    (1, "procedural", "deploy", "To undo a bad release, run scripts/rollback.sh and then watch Grafana"),
    (1, "fact", "billing", "Checkout calls Billing through the Gateway, with a timeout of two seconds"),
    (3, "fact", "search", "The Catalog index is rebuilt from Postgres every night"),
    (3, "fact", "ops", "Grafana alerts for Billing go to the on-call channel"),
    (4, "fact", "ops", "Staging has its own Postgres and Redis, reset every Monday"),
    (4, "fact", "ops", "The Gateway keeps rate limits in Redis"),
    (6, "fact", "产品", "发票在每月一日由 Billing 生成"),
    (7, "fact", "", "The retro is at 15:00"),
    (9, "fact", "", "The standup is at 09:30"),
    (8, "fact", "", "The standup is at 10:00"),
]


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).isoformat()


def fill(memctl, store):
    memctl.load(
        [
            *(
                {
                    "text": text,
                    "kind": kind,
                    "tags": tags.split(),
                    "created_at": ago(days=days, minutes=37 * n),
                }
                for n, (days, kind, tags, text) in enumerate(NOTES)
            ),
            {
                "text": "The lift is out of order this week",
                "created_at": ago(days=20),
                "expires_at": ago(days=9),
            },
            {"text": "Lunch was late", "importance": 0.05, "created_at": ago(days=400)},
        ]
    )
    store.heads.tag("reviewed")
    backups = store.remember("Postgres backups are kept for 14 days", tags=["ops"], external_id="backups").id
    store.heads.fork("migration")
    migration = store.on_head("migration")
    migration.remember(
        "Catalog moves from Postgres to OpenSearch in March", write=Write(message="Plan the move")
    )
    store.graph.edge("Checkout", "Billing", kind="depends_on")
    (memctl.cwd / "notes.txt").write_text("one\n", encoding="utf-8")
    for said in ("We use Terraform for the Staging network.", "The retro moved to 16:00"):
        store.sessions.append("planning", "user", said)
    store.intake.run("planning", last=1)
    store.merges.merge("migration")
    store.pages.build()
    store.checkpoints.take("before-cleanup", session="planning")
    store.on_head("main").memories.edit(backups, "Postgres backups are kept for 30 days", importance=0.8)
    store.intake.run("planning", first=2)
    store.sleep.run()
