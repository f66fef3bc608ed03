"""The English wordings by which the default distiller goes."""

from memctl.intake.language import Language, any_of

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun|week)day"
_ADVERB = (
    r"(?:(?:really|much|strongly|generally|usually|mostly|still|also|now|just|actually|personally|all) )*"
)
_CLAUSE = r"(?:^|[,;:—–] ?| - |\b(?:so|and|but) )(?:please )?"
_STANDING = (
    r"\b(?:from now on(?! it)|from here on|going forward(?! with)|from today(?: on)?|henceforth"
    r"|as a (?:general )?rule)\b|\bin (?:the )?future,? (?:please|always|never|don't|do not|use|ask|run)\b"
    r"|^(?:please|don't|do not|use|ask)\b.+\bin (?:the )?future\b"
)
_RECURRING = (
    rf"\b(?:(?:every|each) (?:other |second |first |last )?(?:{_DAY}|day|night|morning|evening|week|month"
    rf"|quarter|year|sprint|release|\w+ (?:days|weeks|months))|{_DAY}s|weekends|nightly)\b"
)
_ORDER = (
    r"add|address|allow|answer|ask|assume|avoid|back up|book|branch|build|bump|call|change|check|cite|commit"
    r"|confirm|convert|copy|create|delete|deploy|disable|do|document|drop|edit|e-?mail|end|explain|expose"
    r"|follow|force[- ]push|format|give(?! up)|hard-?code|import|include|indent|install|keep|leave|let|link"
    r"|lint|list|log|make|mention|merge|mock|modify|name|open|pass|pin|prefer"
    r"|prefix|print|pull|push|put|quote"
    r"|read|rebase|recommend|refer|release|remove|rename|reply|respond|restart|return|review|rewrite|run|save"
    r"|schedule|send|set|share|ship|show|sign|skip|sort|spell|squash|start|store|suggest|tag|tell|test|touch"
    r"|treat|trust|update|upgrade|use|validate|verify|wait|wrap|write"
)
# A name, a number or an identifier, by which a statement is about something in particular.
_NAME = r"(?:(?-i:[A-Z])|[`\d]|\w+[._:@/]\S|(?:pnpm|npm|uv|yarn|zsh|fish|bash|vim|neovim|emacs|pytest)\b)"
_LESSON = (
    r"(?:(?:key |the )?lesson(?:s? learne?[dt])?|(?:key )?takeaway)(?: (?:for|from) [\w ]{1,30})?\s*[:—–]"
)
_THING = r"(?!(?:it|that|this|there|here|what|you|he|she|they|i)\b)[\w`'./@-]+(?: [\w`'./@-]+){0,4}?"

_EPISODIC = any_of(
    r"\b(?:i|we)(?:'ve| have)? learne?[dt] (?:the hard way|that|not to|never to|from .+ is that)\b",
    r"\b(?:the lesson (?:here )?(?:is|was)|learned the hard way|root cause (?:of .+ )?was)\b",
    r"^(?:the |one |a )?gotcha(?: is|:)",
)
_PROFILE = any_of(
    rf"\bi {_ADVERB}(?:prefer(?! not to| to (?:finish|wait|start))|dislike|can't stand|cannot stand)\b",
    r"^i(?:'d| would) (?:much |always )?(?:rather (?:have|you|get|see|read|use)|prefer (?:that )?you)\b",
    r"^i (?:hate|like|love|dislike|don't like) it when\b|^i (?:want|like) all\b|^my preference is\b",
    rf"^i(?: {_ADVERB}(?:like|love|hate|enjoy|don't like|do not like)|'m (?:not )?a (?:big )?fan of) "
    r"(?!(?:it|that|this|these|those|you|your|the|how|what|where|when|to (?:say"
    r"|ask|bother|help|be)|waiting|\w+ing (?:it|them|you)|\w+days)\b)",
    r"\bi (?:always|never|usually|only|normally|generally) (?:use|write|work"
    r"|want(?! to)|run|drink|eat|take|book"
    r"|fly|keep|read|prefer|like|cook|code|buy|pay|travel|start|review|speak|commit|indent|sign)\b",
    r"^my (?:\w+ )?(?:(?:sur)?name|time ?zone|pronouns|birthday|username|(?:native|first) language"
    r"|(?:favou?rite|preferred|usual|go-to|default) [\w ]+?|working hours) (?:is|are) ",
    rf"^my (?:\w+ )?(?:editor|shell|handle|e-?mail(?: address)?|role|manager|os|laptop) is (?:an? )?{_NAME}",
    r"^my (?:wife|husband|partner|son|daughter|kids?|dog|cat|mother|father|mom|dad|sister|brother)"
    r"(?:'s (?:name|birthday) is| \w+ is \w+ years| is (?:called|named|allergic|vegan|vegetarian))",
    r"\bi(?:'m| am) (?:\w+ly )?(?:allergic|vegetarian|vegan|pescatarian|colou?r-?blind|left-handed"
    r"|diabetic|dyslexic|deaf|(?:lactose|gluten)[- ]\w+|based in|in the \S+ time ?zone"
    r"|on (?:an? )?(?:mac|macos|linux|windows|ubuntu|arch|debian|fedora)"
    r"|an? (?:[\w-]+ ){0,3}(?:engineer|developer|designer|scientist|teacher|nurse|doctor|student"
    r"|manager|researcher|analyst|lawyer|writer|vegetarian|vegan|beginner|lead))\b",
    r"^i(?:'ve)? (?:now |no longer |mostly |mainly )?(?:live in|go by|work (?:as an?|remotely|from home)"
    r"|don't (?:eat|drink|drive)|have an? \w+ allergy)\b",
    r"^i(?:'ve| have)? (?:now |no longer |mostly |mainly |don't )?(?:use|speak|moved to|switched (?:to|from)"
    rf"|(?:work|code) (?:mostly |mainly )?(?:at|for|in|with)) {_NAME}",
    rf"{_CLAUSE}call me (?-i:[A-Z])",
)
_PROCEDURAL = any_of(
    _STANDING,
    rf"{_CLAUSE}(?:(?:i want you to|you should|you must|we|we should|we must"
    r"|remember to|make sure to|make sure you) )?"
    rf"(?:always|never|don't ever|do not ever) (?:{_ORDER})\b",
    r"^(?!(?:the|my|an?) )[\w -]{2,40} (?:must|should) (?:always|never)\b",
    r"^(?:all|every|any) (?!time|you|i )[\w -]{2,40} (?:must|needs?|has to"
    r"|have to|requires?|goes|go)\b(?! is\b)",
    r"^(?:all|every|any) (?:new|public|future) [\w -]{2,40} should\b"
    r"|^(?!the )[\w -]{2,40}s must be (?!really|so|very|\w+ing)",
    r"^(?:(?:whenever|every time|any time|next time) (?:you|i (?:ask|say))\b(?! (?:get|have|can|need|want)\b)"
    r"|when (?:you )?(?:writ|review|commit|answer|generat|nam|repl|giv|explain|add|creat)\w*"
    r"|(?:before|after) (?:every|each|any)|next time(?=,))[^,]*, (?!(?:it|i|the|something)\b)",
    r"\b(?:our|the team's|house|team) (?:\w+ )?(?:convention|policy|rule|standard|style|process)(?: is|:)",
    r"^(?:rule(?: of thumb)?|convention|policy):|\b(?:that's|is|as per|by) our (?:convention|policy)\b",
    r"^(?:in|for|on) (?:this|our|all|my) (?:repo\w*|projects?|codebase|team|company),? "
    r"(?:we|use|all|always|never|don't|(?:\w+ )?\w+s (?:follow|live|go|must|use))\b",
    r"^(?:please )?(?:stop|quit) (?:using|adding|putting|writing|apologi[sz]ing"
    r"|summari[sz]ing|suggesting) (?!the\b)",
    r"^(?:please |let's )?(?:don't|do not|use|avoid|prefer|keep|write|answer)\b.+\b(?:any ?more|ever"
    r"|by default|everywhere|in (?:this|our|my) (?:\w+ )?(?:repo\w*|projects?"
    r"|codebase|code)|for (?:all|every)"
    r"|in everything|when(?:ever)? you (?:write|answer|reply)|(?:your|in) (?:answers|replies|responses))\b",
    r"^(?:please )?keep (?:your |all )?(?:answers|replies|responses|explanations|commits)\b",
    r"^we (?:do not|don't) (?:use|allow|deploy|support|commit|merge|store|ship|do)\b",
    rf"^we {_ADVERB}(?:only )?(?:deploy|release|ship|squash|rebase|follow|require|name|tag|pin|indent)"
    r" (?!the\b)",
)
_FACT = any_of(
    r"\bi(?:'ve| have)? (?:decided (?:on|against|to (?:use|go with|switch|stick))|settled on)\b",
    r"\b(?:we|the team)(?:'ve| have| has| had)? (?:all |finally )?(?:(?:decided|agreed|voted|opted|concluded)"
    r"(?: (?:on|that|for|against|not)\b| to (?!take|call|skip|stop for|try|talk|meet|wait|discuss|go home))"
    rf"|settled on|standardi[sz]ed on|(?:chose|chosen|picked) {_NAME})",
    r"^(?:final |the |team )?decision(?: is|:| made)|^(?:decided|agreed):|\b(?:that's final|is settled)\b",
    r"^(?:we're|we are|we'll|we will) (?:go(?:ing)? with|stick(?:ing)? with|use|switching to|dropping"
    rf"|standardi[sz]ing on) {_NAME}",
    rf"^let's (?:standardi[sz]e on|(?:go with|stick with|use) {_NAME}.* (?:for|as) (?:the|our|all))\b",
    rf"^we {_ADVERB}(?:only |no longer )?(?:use|prefer|host|store|keep|support|target|track|run) "
    r"(?!(?:the|an?|into|out|\w+ing)\b)",
    rf"^we(?:'ve| have)? (?:switched|migrated|moved|upgraded) (?:\w+ ){{0,3}}(?:from|to|off) {_NAME}",
    rf"^(?:our|this (?=project|repo|team|codebase)) ?{_THING} (?:uses?|runs? on|lives? (?:in|at)|targets?"
    rf"|requires?|is (?:called|named|hosted|written|based|owned)|is (?:(?:in|on|at) )?{_NAME})",
    rf"^(?!the ){_THING} (?:now |only )?(?:uses|runs on|owns) (?:the \w+ service|{_NAME})",
    rf"^{_THING} (?:is hosted|is owned by|lives? (?:in|at|under))\b",
    r"^(?:the |our )?(?:\w+ )?(?:stand-?up|retro|sync|deadline|launch|release"
    r"|freeze) (?:is (?:now )?(?:at|on)"
    rf"|(?:has |was )?(?:been )?(?:moved|changed|rescheduled) to) (?:the )?{_NAME}",
    rf"^(?:the|our) (?:default|main|prod|production|staging|primary|official) \w+ (?:is|are) {_NAME}",
    rf"^(?:we|our|the|i|\w+s) (?!.*\b(?:fail\w*|crash\w*|hate|was|were|went|ran|\w+ed to)\b).*{_RECURRING}",
)

ENGLISH = Language(
    lead_in=any_of(
        r"(?:ok(?:ay)?|alright|right|well|yes|yeah|nope|no|hey|hi|thanks|sorry"
        r"|wait|i told you(?: before)?|great|good|wrong"
        r"|that's (?:wrong|not right|incorrect|outdated)|(?:small |quick )?correction|update|important|note"
        r"|heads[- ]up|for context|for the record|one (?:more )?thing|to be clear"
        r"|again)\s*(?:[,:!.—–]|- )\s*",
        r"(?:oh|so|and|also|but|actually|btw|by the way|fyi|just so you know|anyway|honestly)\b[,:]?\s+",
        r"[\s,:]+|please note that ",
    ),
    request=any_of(
        r"(?:(?:please|just|(?:can|could) you(?: please)?|i (?:want|need) you to) )*"
        r"(?:remember|memori[sz]e|(?:keep|bear) in mind|don't forget|do not forget|(?:make|take) a note)\b"
        r"(?! (?:when|how|what|where|who|why|if|me|to|of|the time)\b| the \w+ ?\w*\W*$)"
        r"(?: (?:this|that|these)(?= for\b|\s*[:,.!]|$))?(?: for (?:later|next time|the future|future \w+))?"
        r"(?:\s*[:：]| that\b)?",
        r"(?:please )?(?:(?:save|store|note|write) (?:this|that)(?: down| to memory| for later)?\s*[:：]"
        r"|note (?:to self|for (?:later|next time|the future))\s*[:,]|for future reference\b\s*[:,]?)",
        r"(?:(?:something|one thing) to remember|(?:add|save|commit) (?:this )?to (?:your )?memory)\s*[:：]",
        _LESSON,
    ),
    lesson=any_of(_LESSON),
    correction=any_of(
        r"(?:no|nope|wrong|sorry|wait)\s*[,.—–-]|actually\b|(?:small |quick )?correction\b|update:",
        r"that's (?:wrong|not right|incorrect|outdated)",
    ),
    corrected=any_of(
        rf"^(?:the|our|my) (?!answer|result|error|output|total){_THING} (?:is|are"
        rf"|runs?|uses?|lives?)\b.*\s{_NAME}.*(?:,| and| but) not\b",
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
        # Reports of trouble are about the present task.
        r"\b(?:and|but|then) (?:now )?(?:it |they )?(?:just |still )?(?:hangs"
        r"|crash|fail|complain|break|throw)",
        r"\b(?:too (?:much|many|slow|long)|ugh|argh|line \d+|keeps? \w+ing|i get an?|for some reason)\b",
        r"(?:,|\bso|\band) (?:update|fix|print|check|implement|rerun|retry|hold on|try)\b(?: it| that|\W*$)",
        r"\b(?:says?|said|claims?|wrote|according to|apparently)\b",
        r"^(?:translate|proofread|rewrite|rephrase|summari[sz]e|explain|write (?:a|an|me)|add a|draft)\b",
        r"^(?:change|fix|implement|create|generate|list|schedule|refactor|make (?:the|it|a))\b",
        r"\b(?:i (?:didn't|can't even|couldn't)|it (?:worked|broke)|if you can|pending)\b",
    ),
    dangling=any_of(
        r"^(?:it|it's|that|that's|these|those|they|he|she|this(?! (?:project|repo\w*|team|codebase)))\b",
        r"^(?:i|we) (?:\w+ )?\w+ (?:it(?! when)|them|these|those|that (?:\w+\W*$|\w+ so))\b",
        r"\b(?:prefer|like|want) the\b|\b(?:in|for|on) this (?!project|repo|team|codebase|company|machine)",
        r"\b(?:prefer|like|love|hate|do|use|with|for|chose|on|want|say) (?:it|that|this|these|those|them)"
        r"(?: (?:one|way|again|better|more|instead|version|approach|idea))?\s*(?:[.,!]|$)",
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
        r"|(?:next|previous) step|your (?:change|fix|patch)|\w+ minutes\W*$"
        r"|minutes? ago|we're just|only have|take a break|lunch|^here|(?:right"
        r"|just|only|in|over|it|this) here"
        r"|still (?:needs?|ha(?:ve|s) to|failing)|(?:about|by) now|in an hour"
        r"|quick|yet|when you're done|never ?mind|(?:is|are) (?:down|broken|failing|stuck|red|green))\b",
    ),
    standing=any_of(_STANDING, r"\bnext time\b"),
    lasting=(("episodic", _EPISODIC), ("profile", _PROFILE), ("procedural", _PROCEDURAL), ("fact", _FACT)),
)
