"""One use of each command, in an order in which each finds what it needs. `{n}` is the round."""

QUICK = """
remember 'Round {n} of the review moved to Friday' --external-id new{n}
recall '{query}'
recall '{query}' --at v1
context '{query}'
hook UserPromptSubmit
hook Stop
statusline
edit new{n} 'Round {n} of the review moved to Monday'
show new{n}
blame n7
status
list --limit 20
log -n 20
diff main~10
pin new{n}
unpin new{n}
feedback new{n} up
stats new{n}
tag good{n}
forget new{n}
bisect good{n} main --query 'round {n} of the review' --finds 'Round {n}'
rollback
revert main~3
undo
op log -n 20
test tests.yaml
fork trial{n}
edit n1{n} --importance 0.9 --head trial{n}
cherry-pick trial{n} --dry-run
merge trial{n}
head new spare{n}
head list
copy n2{n} spare{n}
move n3{n} spare{n}
head rename spare{n} old{n}
mount main old{n}
recall '{query}' -k 6
unmount --reset
switch main
head delete old{n}
graph edge Billing Ledger --kind uses{n}
graph show Billing
page edit handbook 'Ask Finance, round {n}.'
page list
page show handbook
page log handbook
page delete handbook
session add trip{n} 'We decided to leave on the {n}th of May.'
session list
session show trip{n}
session window trip{n}
session read trip{n}#1
session search trip{n} leave
summarize trip{n}
intake run trip{n} --into main
intake list
intake show 1
intake review
intake auto
intake retry
intake abandon 1
session delete trip{n} --yes
ingest chat{n}.json
import more{n}.jsonl
checkpoint new point{n}
checkpoint list
checkpoint show point{n}
checkpoint diff point{n}
checkpoint pin point{n}
checkpoint unpin point{n}
rewind point{n} --yes
checkpoint drop point{n}
checkpoint prune
checkpoint auto
token create bot{n}
token list
token revoke bot{n}
config list
config get recall.k
key status
key backup key{n}
key restore key{n}
model show
model fetch
pause
resume
doctor
daemon status
completions bash
"""
"""These should cost the same in a store of any size."""

WHOLE_STORE = """
stats
list
list --grep ledger
export bundle --commit
export bundle
check bundle
import bundle
merge-driver install bundle
sync bundle
page build
graph rebuild
cognitive-sleep --apply
audit --limit 20
audit open
audit chain n7
audit settle 1 --keep n7
audit revert 1
fsck
fsck --repair
snapshot snapshot
restore snapshot
key rotate
purge n9 --yes
gc --older-than 1s --grace 0s --yes
"""

LAST = """
key passphrase set --passphrase-file phrase
key passphrase change --passphrase-file phrase
key passphrase remove
config set recall.k 6
config unset recall.k
init
install-hooks codex
daemon stop
"""

ELSEWHERE = ("console", "mcp", "serve", "merge-driver run", "merge-driver finish", "store copy", "model use",
             "key lock", "key unlock")  # fmt: skip
"""They do not end by themselves, or need git, a server, another model or a keyring to call on."""
