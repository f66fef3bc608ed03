"""Putting the items of a list in one order, where theirs means nothing."""

import re

from memctl.sleep.wording.phrases import rules

# With two conjunctions, the items of one list may go with those of the other.
_ORDERED = re.compile(
    r"(?<!\S)(?:respective|V_order |V_sort |rank|priorit|sequen|step|stages|column|argument|parameter|V_turn "
    r"|then |V_prefer |V_偏好 |分别 |依 次 |顺 序 |优先 |步骤 |流程 |然后 |(?:and|or) .* (?:and|or) )"
)
# What follows these is a set. After any other word it may be a sequence: "the header is id and age".
_OF_A_SET = (
    "(?:V_(?:like|dislike|use|support|accept|speak|know|own|have|need|eat|drink|play|study|learn|teach|avoid"
    "|maintain|manage|handle|cover|include|allow|offer|sell|work with|work on|depend on|run on|write in"
    "|喜欢|讨厌|用|支持|接受|说|有|养|吃|喝|玩|学习|教|负责|维护|管理|擅长|依赖|兼容|包含|提供|害怕|去 过)"
    "|(?:allergic|fluent|available|interested|afraid|good|offices) (?:to|in|on|of|at)|ED V_\\S+ by|AT"
    "|(?:stack|hobbies|interests|languages|members|maintainers|owners|reviewers|kids|pets|platforms|栈|成 员"
    "|ROLE|V_喜欢) IS) "
)
_NO_ITEM = (
    "V_|\\d|(?:and|or|but|,|[.;:]|IS|ED|ING|NOT|no|MUST|SHOULD|CAN|FORBID|NEEDLESS|will|POSS|AT|only|in|on|at"
    "|to|for|from|with|without|of|by|as|if|when|that|except|other|others|it|them|只|在|被|把|给|对) "
)
_PASTIME = r"(?<=V_like )ING V_\S+ |(?<=and )ING V_\S+ "
_ITEM = rf"(?:{_PASTIME}|(?:THE |A )?(?:(?!{_NO_ITEM})[!-~]+ ){{1,2}}|(?:(?!{_NO_ITEM})[^ -~]+ ){{1,5}})"
_LIST = rf"(?P<items>{_ITEM}(?:, {_ITEM}){{0,6}}(?:, )?(?P<joiner>and |or |或 ){_ITEM})"
_SUBJECT = r"(?:(?!V_|IS |NOT |and |, |it |they |he |she |this |that |[他她它这那])\S+ ){1,4}"
_OBJECT = r"(?:(?!V_|IS |and |, )\S+ ){1,5}"
_TASTE = "(?:NOT )?V_(?:喜欢|讨厌) "
_STATE = "(?:NOT )?(?:IS|V_(?:use|own|like|dislike|live in|用|负责|喜欢|讨厌|吃|喝)) "


def _sorted(found: re.Match[str]) -> str:
    items = sorted(filter(None, re.split(r"(?<!\S)(?:,|and|or|或) ", found["items"])))
    return found["before"] + found["joiner"].join(items)


# A list must reach from one boundary to another: "red wine and cheese" is not "red cheese and wine".
_SORTINGS = rules(
    (rf"(?P<before>{_OF_A_SET}){_LIST}$", _sorted),
    (r"(AT T_(?:day|every)_\d )and (AT T_(?:day|every)_\d )(?!AT |T_)", r"\2and \1"),
    (rf"(?P<before>^){_LIST}(?=V_[a-z]|ED |IS |CAN |MUST |SHOULD )(?=[ -~]+$)", _sorted),
    # 和 is also "to" and "from": 我和他借钱.
    (rf"(?P<before>^){_LIST}(?=V_(?:负责|维护|管理) |一起 |IS (?:同事|同学|室友|朋友|邻居) $)", _sorted),
    (rf"(?P<before>在 ){_LIST}(?=V_有 )", _sorted),
    (rf"(?P<before>^(?:我|用户) ){_LIST}(?=V_过敏 $)", _sorted),
    (rf"^({_SUBJECT})({_STATE})({_OBJECT}), \2({_OBJECT})$", r"\1\2\4, \2\3"),
    (rf"^(我 |用户 )({_TASTE}{_OBJECT}), ({_TASTE}{_OBJECT})$", r"\1\3, \2"),
    (
        rf"^({_SUBJECT}({_STATE}){_OBJECT})(, |and |, and |; )({_SUBJECT}\2{_OBJECT})$",
        r"\4\3\1",
    ),
)


def reordered(line: str) -> list[str]:
    if not re.search(" (?:and|or|或|[,;]) ", line) or _ORDERED.search(line):
        return []
    return [pattern.sub(replacement, line, count=1) for pattern, replacement in _SORTINGS]
