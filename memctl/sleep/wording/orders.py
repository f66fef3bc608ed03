"""The other ways to build a sentence that leave who did what to whom as it is."""

import re

from memctl.sleep.wording.english import VERB_FORMS
from memctl.sleep.wording.lists import reordered
from memctl.sleep.wording.phrases import line_of, rules
from memctl.sleep.wording.reading import UNSAID, Reading

_MOST_TERMS = 40
_MOST_ORDERS = 200

_PREPOSITION = "(?:in|on|at|for|from|to|with|through|during|before|after|within|into|under)"
_JOINER = "(?:if|when|unless|because|while|until|and|or|but|that|which|who|so|如果|因为|所以|但|或|[,.;:])"
_GRAMMAR = "(?:IS|ED|NOT|MUST|SHOULD|CAN|FORBID|NEEDLESS|will|AT|by|only|只|被|把|than|over)"
_WORD = rf"(?:(?!(?:{_PREPOSITION}|{_JOINER}|{_GRAMMAR}) )\S+ )"
_THING = f"{_WORD}+"
_NOUN = rf"(?:(?!V_|THE |A |POSS |of ){_WORD})"
_SIDE = rf"(?:(?!(?:{_JOINER}|{_GRAMMAR}) )\S+ )+"
_MODAL = "(?:(?:MUST|SHOULD|CAN|will) )?(?:NOT )?"
_END = rf"(?=$|{_PREPOSITION} |AT |every )"
_SETTING = (
    "(?:timeout|V_limit|port|deadline|password|url|ttl|budget|branch|key|size|period|V_name|ROLE|address"
    "|code|number|id|V_email|version|date|timezone|region|V_schedule|token|endpoint|path|price|V_contact)"
)
_ONLY_ONE = "(?:默认|最|ROLE|经理|主管|总监|组长|联系人|代号|生日)"
_BY_ITSELF = "run|restart|rotate|update|refresh|reset|close|open|sync|ship|renew|rebuild|reload|deploy|send"
_OF_THINGS = (
    "V_(?:部署|备份|存|保留|删除|更新|安装|配置|重启|写|格式化|构建|打包|加密|压缩|清理|轮换|交|发布|缩进"
    "|运行|提交|改|合并|上传|下载|导出|导入|同步|迁移|升级|归档|切分|填写|打印|关闭|开启|修复|编译|回滚|重置)"
)
# Before a verb, a person does it: 管理员不能删除 is not 不能删除管理员.
_NO_PERSON = rf"(?!{_NOUN}*?(?:\S*[我你他她人员生师者户客们]|同事|团队|WE|[小老阿]) )"
_MANNER = "(?:directly|manually|locally|regularly|carefully|quickly|silently|separately|immediately)"
_HOW = rf"(?:(?:MUST|SHOULD|CAN|FORBID|NEEDLESS|NOT|直接|手动|暂时|通常|AT \S+) )*(?:V_用 {_THING})?"

_REWRITES = rules(
    # Before merging, run the tests. 如果失败，重试。
    (rf"^((?:{_PREPOSITION}|if|when|unless|because|AT|by|every(?= \d)|因为) [^,.;]+), ([^,.;]+)$", r"\2\1"),
    (rf"^({_THING}(?:before|after|when) )(?:, )?(MUST |FORBID |SHOULD )", r"\2\1"),
    (rf"((?:from|with|for|through) {_NOUN}+)((?:to|in|on) {_NOUN}+)$", r"\2\1"),
    (rf"^((?:on|in|at|during|for) {_NOUN}{{1,2}})((?:THE|WE|i) {_WORD}*(?:IS |V_)[^,.;]+)$", r"\2\1"),
    (r"^((?:if|when) (?:i|WE|YOU) [^,.;]+?)((?:i|WE|YOU) V_[^,.;]+)$", r"\2\1"),
    (rf"(V_work )((?:at|in) {_THING})(as {_THING})$", r"\1\3\2"),
    # Push directly to main.
    (rf"({_MANNER} )((?:V_\S+|{_PREPOSITION}) (?:(?!V_|{_JOINER} |{_GRAMMAR} )\S+ )+)$", r"\2\1"),
    # Kim gave Omar the keys. 给妈妈打电话。
    (rf"(V_(?:give|send|lend|owe|show|sell) )({_NOUN})((?:THE|A|\d+) {_NOUN}+)$", r"\1\3to \2"),
    (rf"(给 {_NOUN}+)((?:V_(?:发送|寄|购买|写)|打) {_NOUN}+)$", r"\2\1"),
    # Alice is the owner of billing. 张三是李四的上司。
    (
        rf"^(?=THE |.*IS THE |.*POSS |.*{_ONLY_ONE} )(?!A |.*IS A )({_SIDE})IS ({_SIDE})$",
        r"\2IS \1",
    ),
    (rf"THE ({_WORD}{{1,3}}?)of ((?:THE )?{_WORD}{{1,4}}){_END[:-1]}|IS )", r"\2POSS \1"),
    (rf"THE ({_WORD}{{0,2}}?{_SETTING} )for ((?:THE )?{_WORD}{{1,4}})(?=$|IS )", r"\2POSS \1"),
    (rf"^({_THING})V_have A ({_THING})of (?=\d)", r"THE \1\2IS "),
    (rf"^({_THING})(V_\S+ )ROLE IS ({_THING})$", r"\3\2\1"),
    # Billing is owned by Alice. 账单由张三负责。
    (rf"^({_THING})({_MODAL})(ED )?IS (NOT )?ED (V_\S+ )by ({_THING}){_END}", r"\6\2\4\3\5\1"),
    (rf"^({_THING})({_MODAL})(ED )?IS (NOT )?ED (V_\S+ ){_END[:-1]}|as )", r"SOMEONE \2\4\3\5\1"),
    (rf"^({_THING})(MUST )?(?:by|被) ({_NOUN}+)(V_[^a-z ]+ )(?=$|给 |to )", r"\3\2\4\1"),
    (rf"^({_THING})(?:by|被) ({_WORD}{{3,8}})$(?<![ -~] )", r"\2\1"),
    # The same for a verb that is not listed.
    (rf"^({_THING})ED IS ([a-z]+ed )by ({_THING})$", r"\3\2\1"),
    *((rf"^({_THING})IS ([a-z]+){end} by ({_THING})$", r"\3\2s \1") for end in ("ed", "(?<=e)d")),
    (rf"把 ({_NOUN}+)(V_(?!借 |租 )\S+ )(?=$|to |在 |给 )", r"\2\1"),
    (rf"把 ({_NOUN}+)([^ -~] )$", r"\2\1"),
    (rf"^({_NOUN}+)IS ({_NOUN}+)在 (V_(?:负责|维护|管理) )$", r"\2\3\1"),
    (rf"^({_NOUN}+)担任 ({_NOUN}+)$", r"\1IS \2"),
    (rf"^(我 |用户 )({_THING}(?:before|after|when) )(V_喜欢 |通常 |V_习惯 )", r"\1\3\2"),
    (rf"对 ({_NOUN}+)({_OF_THINGS} )$", r"\2\1"),
    # 故障是磁盘写满导致的。我是骑车上班的。香菜我不吃。
    (rf"^({_THING})IS (?!V_|在 |从 )({_THING})(V_(?!毕业|出生|长大)\S+ )POSS $", r"\2\3\1"),
    (rf"IS ({_NOUN}+)V_(毕业|出生|长大) POSS $", r"V_\2 在 \1"),
    (r"(?<!POSS )IS (?=(?:NOT V_[^a-z ]+|受|必\S*) (?:\S+ )*POSS $)|(?<=通常 )IS (?=V_)", ""),
    (rf"^(?!(?:\S+ )?[和跟对给向替帮让叫请] )({_NOUN}+)((?:我|WE) {_HOW}V_[^a-z ]+ )$", r"\2\1"),
    (rf"V_叫 ({_NOUN}+)POSS ({_NOUN}+)$", r"\2V_叫 \1"),
    # "The bug is fixed" may be "we fix the bug", but never the order "fix the bug".
    (r"^WE ", "SOMEONE "),
    (r"^WE |^(?:SOMEONE|YOU) (?=MUST |SHOULD |CAN )", ""),
    # We use Redis for caching.
    (rf"^(?:WE |SOMEONE )?V_use ({_THING})for ({_THING})$", r"\2V_use \1"),
    (rf"^(?:WE |SOMEONE |({_THING}))V_(?:use|用) ({_THING})as ({_THING})$", r"THE \1\3IS \2"),
    (rf"^{_NO_PERSON}({_NOUN}+)({_HOW}{_OF_THINGS} )(?=$|AT |to |在 )", r"\2\1"),
    (rf"^((?:我 |WE )?)(V_(?:回复|交流|写) )(V_用 {_NOUN}+)$", r"\1\3\2"),
    (rf"^(WE |SOMEONE |)V_use ({_THING})to (V_\S+ )$", r"\1\3with \2"),
    (rf"^({_NOUN}+)(V_用 {_THING}V_管理 )$", r"\2\1"),
    (rf"^(WE |SOMEONE |)V_use ({_THING})to (V_\S+ {_THING})$", r"\1\3with \2"),
    (rf"(V_(?:工作|住|出生|生活) )(在 {_NOUN}+)$", r"\2\1"),
    (rf"^({_SIDE})(usually |often |通常 )(?=V_)", r"\2\1"),
    # Verbs that say no more than "is".
    (r"IS ED V_set (?:to|at) ", "IS "),
    (r"IS ED V_limit to (?=\d)", "V_limit IS "),
    (r"IS at (?=\S*[/\\])", "IS in "),
    (rf"IS ED (?=V_(?:{_BY_ITSELF}) (?:AT|every|after|at|on every) )", ""),
    (rf"^there IS (\d+ {_THING})(?:in|on) ({_THING})$", r"\2V_have \1"),
    (rf"^there IS (A {_THING})in (THE {_THING})$", r"\2V_have \1"),
    (rf"^({_THING})IS ED V_host on ({_NOUN})$", r"\2V_host \1"),
    (r"ED IS (?=ED V_(?:start|end|launch|open|close) AT )", ""),
    (r"IS ED V_(?:locate|store|keep) (?=in )", "V_live "),
    (r"(?<=allergic to )([a-z]+[^s ]) $", r"\1s "),
    (rf"^(WE |SOMEONE )V_use ({_NOUN})to (V_(?:track|store|manage|write) {_THING})$", r"\1\3in \2"),
    (rf"^({_NOUN}+)在 ({_NOUN}+)担任 ({_NOUN}+)$", r"\1IS \2POSS \3"),
    (r"(?<=V_[住存] )在 ", ""),
    (rf"^({_THING})IS in THE ({_NOUN})timezone $", r"\1timezone IS \2"),
    (r"V_有 (?=\d+ (?:天|人|岁|米|个月|小时|分钟) $)", "IS "),
    (rf"V_有 (\d+ [a-z]+ )({_NOUN})$", r"\2IS \1"),
    (rf"(V_(?:希望|喜欢|偏好) )({_NOUN})POSS (V_回复 )$", r"\1\3\2"),
    (rf"^{_NO_PERSON}({_NOUN}+)({_OF_THINGS} )(?=before |after |when )", r"\2\1"),
    (rf"^({_NOUN}+)POSS ({_WORD}{{1,2}})(V_用 {_NOUN}+V_管理 )$", r"\1\3\2"),
    (rf"(V_(?:want|like|prefer) {_THING})to IS ", r"\1"),
    (r"(?<=IS )ED V_write (?=in )", ""),
    (r"V_work as (?=A )", "IS "),
    (r"IS ED V_(?:send|write) (?=to )", "V_go "),
    (r"will (?=V_(?:expire|end|start|happen|launch) (?:in|AT) )", ""),
    (rf"^({_NOUN}+)默认 IS ", r"默认 \1IS "),
    (rf"^([a-z]\S* )V_用 as ({_THING})$", r"\2V_用 \1"),
    (rf"^(?:WE )?V_用 ([a-z]\S* )(?:V_做|as) ({_THING})$", r"\2V_用 \1"),
    (rf"^(V_用 {_NOUN}+)(V_\S+ {_THING})$", r"\2\1"),
    (rf"(V_\S+ )(\d+ 次 )({_NOUN}+)$", r"\1\3\2"),
    (r"DOING ", "在 "),
    (r"DOING |在 (?=V_)", ""),
    (r"IS ED V_name ", "V_name IS "),
    (r"IS (?=\d)(?!.*POSS )", ""),
    (r"V_用 (?=[ -~]+$)", "IS "),
    (r"(?<!NOT )(?:IS ED V_(?:store|save|keep|locate)|V_live(?= (?:in|at) \S*[./_])) (?=in |on |at )", "IS "),
    (r"(?<!NOT )(?:IS ED V_(?:host|deploy)|V_run|V_listen) (?=on |in |at )", "IS "),
    (
        r"(?<!and )(?<!or )(?<!, )(?:IS ED V_(?:hold|schedule|run) (?:for )?|V_happen |V_run |IS )(?=AT |T_)",
        "",
    ),
    (r"V_start (?=AT T_clock)", ""),
    (r"V_(?:存|运行|托管) (?=在 )", ""),
    (r"V_(?:举行|运行) (?=$|AT )|(?<=:\d\d )V_开始 $", ""),
)
_TIME = re.compile(r"AT (T_[a-z]+)_\S+ ")
_SEVERAL_CLAUSES = re.compile(
    rf"(?<!\S)(?:{_JOINER}|only|只|except|V_say|V_tell|V_说|V_告诉|V_move(?= (?:to|from) )|V_改) "
)


def orders(reading: Reading) -> set[tuple[str, ...]]:
    """Two texts say the same if they share one of these."""
    lines = [line_of(reading.terms)]
    if reading.rewritten and len(reading.terms) <= _MOST_TERMS:
        if _is_an_order(reading.tokens[0]):
            lines += [f"{modal} {lines[0]}" for modal in ("MUST", "SHOULD")]
        for line in lines:
            if len(lines) > _MOST_ORDERS:
                break
            found = [pattern.sub(replacement, line, count=1) for pattern, replacement in _REWRITES]
            found += _times_moved(line) + reordered(line)
            lines += [each for each in dict.fromkeys(found) if each not in lines]
    return {said(line.split()) if reading.rewritten else tuple(reading.terms) for line in lines}


def said(terms: list[str]) -> tuple[str, ...]:
    return tuple(term for term in terms if term not in UNSAID)


def _is_an_order(first: str) -> bool:
    return first in ("always", "never", "do", "don't", "please") or VERB_FORMS.get(first) == f"V_{first}"


def _times_moved(line: str) -> list[str]:
    """Each time put at the end, where there is no doubt what it belongs to."""
    times = list(_TIME.finditer(line))
    if _SEVERAL_CLAUSES.search(line) or len({each[1] for each in times}) < len(times):
        return []
    return [line[: each.start()] + line[each.end() :] + each[0] for each in times]
