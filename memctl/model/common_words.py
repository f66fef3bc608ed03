"""Words that are often capitalised without being a name. They are written in lower case."""

from memctl.model.stop_words import SPACED

_NEVER = """
monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays
saturdays sundays january february march april june july august september october november december
today tomorrow yesterday tonight ok okay am pm mr mrs ms dr prof lol omg btw fyi tbh asap todo fixme
never always don didn doesn isn aren wasn weren haven hasn couldn wouldn shouldn let yes yeah yep yup nope
hey hi hello bye thanks thank sorry wow oh ah aw aww hmm haha woah whoa congrats
"""
# Each also stands for its forms in -s, -d and -ed.
_OPENERS = """
above absolutely according actually add agree allow almost already although amazing another answer anyone
anyway apparently around ask assistant avoid awesome back bad basically beautiful believe besides best better
big bring build buy call can change check cheer choose clean close come congratulation consider cool create
currently cute dear decide definitely delete deploy despite disable dislike drink drop eat enable enjoy ensure
error even every everybody everyone everything exactly example fantastic favorite favourite feel few finally
find first fix follow fun generally get give glad go going good got great guess happy hate hear help hold
honestly hope hopefully however image important install instead keep know last lately later learn least less
life like listen live look lot love luckily made make maybe mean meanwhile meet miss more most move need
neither new next nice nobody none note nothing now often old once one only open otherwise over own people
perhaps pick plan play plus prefer probably put question read really recently remember remind remove restart
retry return right run said same say second see seem send set several share show since skip someone sometime
soon sound speak start stay step still stop store super sure switch take talk tell test thing think though
three time together took totally true try turn two under unfortunately unless until update use user using
usually wait want warning watch well went whenever wish within without wonderful work write yet
"""

NEVER_NAMES = frozenset(_NEVER.split())
OPENERS = SPACED | {word + ending for word in _OPENERS.split() for ending in ("", "s", "d", "ed")}
"""Not a name at the start of a sentence."""
