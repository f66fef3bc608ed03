"""Whether two texts say the same, or contradict each other, judged by their wording.

A vector cannot tell "3 times" from "8 times", or who owes whom. So two texts are the same only if every
difference between them is of a listed harmless kind. Whatever is not listed keeps them apart.

A text is lower-cased and rewritten as terms. Capitals then mark what the rewriting has recognised:

    V_own                a verb           ED, ING   the form of the verb that follows
    T_clock_9:00         a time           AT        the time that follows says when, and may move
    O_very               may be left out  ROLE      whoever does the verb before it: an owner
    IS NOT MUST THE ...  grammar          POSS      's and 的
"""
