"""The English wordings by which the default distiller goes."""

from memctl.intake.language import Language, any_of

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)day"
_ADVERB = (
    r"(?:(?:really|much|strongly|generally|usually|mostly|still|also|now|just|actually|personally|all) )*"
)
_CLAUSE = r"(?:^|[,;:—–] ?| - |\b(?:so|and|but) )(?:please )?"
_STANDING = (
    r"\b(?:from now on|from here on|going forward|in (?:the )?future|from today(?: on)?|henceforth"
    r"|as a (?:general )?rule|in general)\b"
)
_RECURRING = (
    rf"\b(?:(?:every|each) (?:other |second |first |last )?(?:{_DAY}|day|night|morning|evening|week|month"
    rf"|quarter|year|sprint|release|\w+ (?:days|weeks|months))|{_DAY}s|weekends|nightly)\b"
)
_TROUBLE = (
    r"(?:forget|forgot|get|got|seem|mix|confuse|end up|have trouble|wonder|thought|knew|wanted|struggle)"
)
_LESSON = (
    r"(?:(?:key |the )?lessons?(?: learne?[dt])?|(?:key )?takeaway)(?: (?:for|from) [\w ]{1,30})?\s*[:—–]"
)
_THING = r"(?!(?:it|that|this|there|here|what|you|he|she|they|i)\b)[\w`'./@-]+(?: [\w`'./@-]+){0,4}?"

ENGLISH = Language(
    lead_in=any_of(
        r"(?:ok(?:ay)?|alright|right|well|yes|yeah|nope|no|hey|hi|thanks|sorry|wait|great|good|wrong"
        r"|that's (?:wrong|not right|incorrect|outdated)|(?:small |quick )?correction|update|important|note"
        r"|heads[- ]up|for context|for the record|one more thing|to be clear|again)\s*(?:[,:!.—–]|- )\s*",
        r"(?:oh|so|and|also|but|actually|btw|by the way|fyi|just so you know|anyway|honestly)\b[,:]?\s+",
        r"[\s,:]+",
    ),
    request=any_of(
        r"(?:(?:please|just|(?:can|could) you(?: please)?|i (?:want|need) you to) )*"
        r"(?:remember|memori[sz]e|(?:keep|bear) in mind|don't forget|do not forget|(?:make|take) a note)\b"
        r"(?! (?:when|how|what|where|who|why|if|me|to|the time)\b)"
        r"(?: (?:this|that|these)(?= for\b|\s*[:,.!]|$))?(?: for (?:later|next time|the future|future \w+))?"
        r"(?:\s*[:：]| that\b)?",
        r"(?:please )?(?:(?:save|store|note|write) (?:this|that)(?: down| to memory| for later)?\s*[:：]"
        r"|note (?:to self|for (?:later|next time|the future))\s*[:,]|for future reference\b\s*[:,]?)",
        _LESSON,
    ),
    lesson=any_of(_LESSON),
    correction=any_of(
        r"(?:no|nope|wrong|sorry|wait)\s*[,.—–-]|actually\b|(?:small |quick )?correction\b|update:",
        r"that's (?:wrong|not right|incorrect|outdated)",
    ),
    corrected=any_of(
        rf"^(?:the|our|my) {_THING} (?:is|are|runs?|uses?|lives?)\b.+(?:,| and| but) not\b",
        rf"^{_THING} (?:is|are) (?:called|named|spelled|owned by|on port|at \d)",
    ),
    introduces_paste=any_of(
        r"\b(?:translate|proofread|rewrite|rephrase|summari[sz]e|says?|said|wrote|reads|following|here's"
        r"|here is|e-?mail|output|log|story|poem|example|text|draft)\b[^:]*:",
        r"^(?:imagine|pretend|suppose|role-?play)\b",
    ),
    doubtful=any_of(
        r"\?",
        r"^(?:what|why|how|who|where|which|should|would|could|can|is|are|does|did|do (?:you|we|i))\b",
        r"\b(?:maybe|perhaps|might|probably|possibly|not sure|unsure|wonder\w*|i (?:think|guess|wish|hope)"
        r"|thinking (?:about|of)|considering|suppose|imagine|pretend|hypothetical\w*|what if|let's say"
        r"|if (?:i|we) (?:were|had|ever|decide\w*|cho\w+|went|used)|whether|used to|kidding|joking|lol|haha"
        r"|jk|undecided|tbd)\b",
        r"\b(?:haven't|hasn't|not|never|nobody|no one|yet to)(?: \w+){0,2} (?:decided?|agreed?)\b",
        r"\b(?:says?|said|claims?|wrote|according to|apparently)\b",
        r"^(?:translate|proofread|rewrite|rephrase|summari[sz]e|explain|write (?:a|an|me)|add a|draft)\b",
    ),
    dangling=any_of(
        r"^(?:it|it's|that|that's|these|those|they|he|she|this(?! (?:project|repo\w*|team|codebase)))\b",
        r"\b(?:prefer|like|love|hate|do|use|with|for|chose|on|want|say) (?:it|that|this|these|those|them)"
        r"(?: (?:one|way|again|better|more|instead|version|approach|idea))?\s*(?:[.,!]|$|(?:when|if) )",
        r"\b(?:the (?:first|second|third|last|other|former|latter|\w+er) (?:one"
        r"|option|version|approach|draft)"
        r"|the \w+ one|the (?:former|latter)|option (?:\w|one|two)|your (?:\w+ )?(?:version|suggestion|idea"
        r"|approach|plan|draft)|(?:like|love) (?:how|what|where|the way) (?:you|this|it))\b",
    ),
    passing=any_of(
        r"\b(?:for now|right now|just now|at the moment|for the moment|today|tonight|tomorrow|yesterday"
        r"|temporar\w+|just this once|for once|in a (?:sec|second|minute|bit)|in \w+ minutes|earlier|so far"
        r"|(?:(?:this|that) (?:time|one|once|morning|afternoon|evening|week|run|task|case|file|function|line"
        r"|test|pr|commit|branch|change|bug|error|script|reply|answer|session|chat|draft|step|part))"
        r"|here|yet|when you're done|never ?mind|(?:is|are) (?:down|broken|failing|stuck|red|green))\b",
    ),
    standing=any_of(_STANDING, r"\bnext time\b"),
    lasting=(
        (
            "episodic",
            any_of(
                r"\b(?:i|we)(?:'ve| have)? learne?[dt] (?:the hard way|that|not to|never to|to)\b",
                r"\b(?:the lesson (?:is|was)|learned the hard way|root cause (?:of .+ )?was)\b",
            ),
        ),
        (
            "profile",
            any_of(
                rf"\bi {_ADVERB}(?:prefer|dislike|can't stand|cannot stand|favou?r)\b",
                rf"^i {_ADVERB}(?:like|love|hate|enjoy|don't like|do not like) "
                r"(?!(?:it|that|this|these|those|you|the|how|what|where|to (?:say|ask|bother)|mondays)\b)",
                rf"\bi (?:always|never|usually|only|normally|generally) (?!{_TROUBLE}\b|\w+ed\b)"
                r"(?:use|write|work|want|run|drink|eat|take|book|fly|keep|read|prefer|like|cook|code|buy|pay"
                r"|travel|start|do|review|speak|commit|indent|sign)\b",
                r"^my (?:\w+ )?(?:name|time ?zone|pronouns|birthday|editor|shell|username|handle|e-?mail"
                r"(?: address)?|(?:native|first) language|role|job|manager|os|preference|budget"
                r"|(?:favou?rite|preferred|usual|go-to|default|main) [\w ]+?|working hours) (?:is|are) ",
                r"^my (?:wife|husband|partner|son|daughter|kids?|dog|cat|mother"
                r"|father|mom|dad|sister|brother)"
                r"(?:'s (?:name|birthday) is| \w+ is \w+ years| is (?:called"
                r"|named|allergic|vegan|vegetarian))",
                r"\bi(?:'m| am) (?:\w+ly )?(?:allergic|vegetarian|vegan"
                r"|pescatarian|colou?r-?blind|left-handed"
                r"|diabetic|dyslexic|deaf|(?:lactose|gluten)[- ]\w+|based in|in the \S+ time ?zone"
                r"|an? (?:[\w-]+ ){0,3}(?:engineer|developer|designer|scientist|teacher|nurse|doctor|student"
                r"|manager|researcher|analyst|lawyer|writer|vegetarian|vegan|beginner|lead)\b)",
                r"^i (?:now )?(?:live in|work (?:at|as|for|remotely|from|in)|go by|use|(?:have )?moved to"
                r"|switched (?:to|from)|don't (?:eat|drink|drive|use|work)|have an? \w+ allergy)\b",
                rf"{_CLAUSE}call me (?!(?:when|back|if|at|later|on|after|crazy|old)\b)",
            ),
        ),
        (
            "procedural",
            any_of(
                _STANDING,
                rf"{_CLAUSE}(?:(?:you should|you must|we|we should|remember to|make sure to|make sure you) )?"
                rf"(?:always|never|don't ever|do not ever) (?!(?:{_TROUBLE}|mind"
                r"|again|been|seen|heard|had|have"
                r"|said|saw|did|a|the|good|happy|nice|fun|gonna|\w+ed|\w+ing|\w+[^su]s)\b)",
                r"\b(?:must|should) (?:always|never)\b",
                r"^(?:all|every|each|any) [\w -]{2,40} (?:must|should|needs?"
                r"|has to|have to|requires?|goes|go)\b",
                r"^[\w -]{2,40}s (?:must|require) ",
                r"^(?:whenever|every time|any time|next time|when) you (?!(?:get a|have a|are|can|finish)\b)"
                r"[^,]+, (?!(?:it|i|the|something)\b)",
                r"\b(?:our|the team's|house|team) (?:\w+ )?(?:convention|policy|rule|standard|style|process)"
                r"(?: is|:)",
                r"^(?:rule(?: of thumb)?|convention|policy):",
                r"^(?:in|for|on) (?:this|our|all|my) (?:repo\w*|projects?|codebase|team|company),? "
                r"(?:we|use|all|always|never|don't|tests)\b",
                r"^(?:please )?(?:stop|quit) (?:using|adding|putting|writing"
                r"|apologi[sz]ing|suggesting|asking)\b",
                r"^(?:please )?(?:don't|do not|use)\b.+\b(?:any ?more|ever|by default|everywhere"
                r"|in (?:this|our) (?:repo\w*|project|codebase)|for (?:all|every))\b",
                r"^we (?:do not|don't) (?:use|allow|deploy|support|commit|merge|store|ship|do)\b",
                rf"^we {_ADVERB}(?:only )?(?:deploy|release|ship|squash|rebase"
                r"|follow|require|name|tag|pin)\b",
            ),
        ),
        (
            "fact",
            any_of(
                r"\b(?:we|i|the team)(?:'ve| have| has| had)? (?:all |finally )?(?:decided|agreed|settled on"
                r"|standardi[sz]ed on|chose|chosen|opted)\b(?! (?:to (?:take|call"
                r"|skip|go home|stop for|try)))",
                r"^(?:final |the |team )?decision(?: is|:| made)|^(?:decided|agreed):",
                r"^(?:we're|we are|we'll|we will) (?:going with|go with|sticking with|stick with|switching"
                r"|standardi[sz]ing|dropping|migrating)\b",
                r"^let's (?:standardi[sz]e on|(?:go|stick) with .+ (?:for|as) (?:the|our|all))\b",
                rf"^we {_ADVERB}(?:only |no longer )?(?:use|prefer|host|store|keep"
                r"|support|target|track|run)\b"
                r"(?! (?:into|out|getting|seeing|hitting|going)\b)",
                r"^we(?:'ve| have)? (?:switched|migrated|moved) (?:\w+ ){0,3}(?:from|to|off)\b",
                rf"^(?:our|this (?=project|repo|team|codebase)) ?{_THING} (?:uses?|runs? on|lives? (?:in|at)"
                r"|targets?|requires?|is (?:called|named|hosted|written|based|owned|in|on|at))\b",
                rf"^{_THING} (?:now |only )?(?:uses|runs on|listens on|is hosted"
                r"|is owned by|lives (?:in|at)|owns)\b",
                r"^(?:the |our )?(?:\w+ )?(?:stand-?up|retro|sync|meeting|deadline|launch|release|freeze)"
                r" (?:is (?:now )?(?:at|on)|(?:has |was )?(?:been )?(?:moved|changed|rescheduled) to) ",
                rf"^(?:we|our|the|i|\w+s) (?!.*\b(?:fail\w*|crash\w*|hate|was|were)\b).*{_RECURRING}",
            ),
        ),
    ),
)
