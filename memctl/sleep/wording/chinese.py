"""Rewriting Chinese as terms."""

import re

from memctl.sleep.wording import asides, english, frames
from memctl.sleep.wording import chinese_words as words
from memctl.sleep.wording.phrases import Phrases, clock, date, rewritten, rules
from memctl.sleep.wording.tokens import HAN, tokens

_HAN = re.compile(f"[{HAN}]")
_KANA_OR_HANGUL = re.compile("[\u3040-\u30ff\uac00-\ud7a3]")
_DIGITS = dict(zip("零一二三四五六七八九两〇", (*range(10), 2, 0), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000}
_DIGIT = "[一二两三四五六七八九]"
_BELOW_10_000 = re.compile(f"(?:{_DIGIT}千)?(?:{_DIGIT}百)?(?:零?{_DIGIT}?十)?(?:零?{_DIGIT})?")
_WEEKDAYS = dict(zip("一二三四五六日天", "12345677", strict=True))
_HALVES = {
    "凌 晨": "am",
    "早 上": "am",
    "早 晨": "am",
    "上 午": "am",
    "下 午": "pm",
    "傍 晚": "pm",
    "晚 上": "pm",
}


def _value(numeral: str) -> int | None:
    """None for what is no plain number: 三四 is three or four. 一百五 is short for 一百五十."""
    if short := re.search(f"([百千]){_DIGIT}$", numeral):
        numeral += "十" if short[1] == "百" else "百"
    if not _BELOW_10_000.fullmatch(numeral) or numeral.startswith("零"):
        return None
    total = digit = 0
    for character in numeral:
        if character in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[character], 0
        else:
            digit = _DIGITS[character]
    return total + digit


def _number(found: re.Match[str]) -> str:
    value = _value(found[0].replace(" ", ""))
    return found[0] if value is None else f"{value} "


def _digit(character: str) -> str:
    return str(_DIGITS[character])


def _myriads(found: re.Match[str]) -> str:
    """两万五 is short for 两万五千."""
    whole, _, fraction = found[1].partition(".")
    if fraction and (found[2] or found[3]):
        return found[0]
    return f"{whole}{found[2] or found[3] or fraction:0<4} ".lstrip("0")


def _clock(found: re.Match[str]) -> str:
    part, hour = found[1], int(found[2])
    minute = 30 if found[4] else int(found[3] or found[5] or 0)
    if part == "晚 上" and not 5 <= hour < 12:
        return f"晚 上 {clock(hour, minute, None)}"
    return clock(hour, minute, None if (part, hour) == ("上 午", 12) else _HALVES.get(part))


_NUMBERS = rules(
    (
        r"(每 (?:个 )?)?(?<![两几] )(?:周|星 期|礼 拜) ([一二三四五六日天]) (?![次遍])",
        lambda found: f"T_{'every' if found[1] else 'day'}_{_WEEKDAYS[found[2]]} ",
    ),
    (r"(?:[零〇一二三四五六七八九] ){4}(?=年 )", lambda found: "".join(map(_digit, found[0].split())) + " "),
    (f"(?:[{''.join((*_DIGITS, *_POWERS))}] )+", _number),
    (r"(\d+(?:\.\d{1,4})?) 万 (?:(\d{4}) |(\d) (?=$|[,元块])|(?![\d零]))", _myriads),
    (r"\d{1,3}(?:,\d{3})+ ", lambda found: found[0].replace(",", "")),
    (r"百 分 之 ([\d.]+) ", r"\1 % "),
    (r"(?:(\d{4}) 年 )?(\d\d?) 月 (\d\d?) [日号] ", lambda found: date(found[1], found[2], found[3])),
    (r"(\d{4})-(\d\d)-(\d\d) ", lambda found: date(found[1], found[2], found[3])),
    (r"(月 (?:的 )?\d\d?) 日 ", r"\1 号 "),
    (r"每 晚 (?=\d)", "每 天 晚 上 "),
    (
        rf"(?:({'|'.join(_HALVES)}|中 午(?= 1[12])) )?"
        r"(\d\d?)(?::(\d\d) | 点 (?:[钟整] |(半) |(\d\d) (?:分 )?)?)",
        _clock,
    ),
)


def _read(phrase: str) -> list[str]:
    return rewritten(tokens(phrase), _NUMBERS)


def _table(entries: str, mark: str) -> str:
    return "".join(f"{mark}{entry.split('/')[0]} = {entry.replace('/', '|')};" for entry in entries.split())


_PLACES = "".join(
    f"{name} = {name} | {name}{kind};" for kind, names in words.PLACES.items() for name in names.split()
)
_PHRASES = Phrases(_table(words.WORDS, "") + _table(words.VERBS, "V_") + _PLACES + words.PHRASES, _read)
_TIME = r"(?:O_am )?T_\S+ "
_GRAMMAR = rules(
    (
        r"(?<!POSS )(?:会 (?!V_(?:开车|骑车|游泳|说|写|做饭|做|用|喝|玩|抽烟) )|将 )(?=V_|在 |T_|O_)",
        "O_will ",
    ),
    (r"(?<=, )请 |请 (?=V_用 |FORBID )", ""),
    (r"(?<=\d )块 ", "元 "),
    (r"(?<=[a-z+#] )语 言 ", "O_language "),
    (r"通过 (?=[a-z]\S* V_)", "V_用 "),
    (r"存在 (?=(?:\S+ )+?(?:里|中|上|下) $)", "V_存 在 "),
    (r"(在 (?:\S+ )+?)V_做 (?!V_)", r"\1担任 "),
    (r"V_用 POSS (?=(?:\S+ ){1,4}IS )", "POSS "),
    (r"V_举行 1 次 (V_\S+ )$", r"\1"),
    (r"O_done V_有 (?=\d)", "O_done "),
    (r"T_every_month (?:POSS )?(\d+) 号 ", r"T_monthly_\1 "),
    (r"(\d{4}) 年 (?!\d)", r"T_year_\1 "),
    (rf"(?:(?:V_安排|安 排|定|IS) )?在 (?=(?:{_TIME})+)", ""),
    # A time that describes a thing, or bounds a span, stays where it is.
    (
        rf"(?<!从 )(?<!to )(?<!只 )(?<!比 )(?<!上 )(?<!下 )(?<!NOT )"
        rf"(?:{_TIME})++(?!POSS |before |after |to |起 )",
        lambda found: found[0].replace("T_", "AT T_"),
    ),
    (r"在 ((?:(?!在 |, )\S+ ){1,8}(?:before|after|when) )", r"\1"),
    (r"(在 (?:\S+ )*?(?:[a-z0-9]\S*|云|服务器) )上 ", r"\1O_in "),
    (r"IS (?=(?:\S+ )*POSS $)(?=by |V_|在 |从 |AT )", ""),
    (r"(?<=. )(?:(?:里 面|里) (?=$|, )|(?:里 面|里|中) (?=V_|POSS |MUST |FORBID ))", "O_in "),
    # At the end of a sentence 中 may also mean "under way".
    (r"((?:在|to) (?:(?!V_)\S+ )+)中 (?=$|, )", r"\1O_in "),
    (r"V_完成 (?=V_)", "O_done "),
    (r"在 (?=V_)", "O_now 在 "),
    (r"(?:V_去|来|(?<![a-z] )V_做) (?=V_)", ""),
    (r"V_运行 (?=V_(?!运行|测试))", ""),
    (r"V_举行 (?=V_)", ""),
    (r"IS 1 O_[名位] ", "IS "),
    (r"对 ((?:\S+ ){1,6})V_过敏 ", r"\1V_过敏 "),
    (r"^((?:(?!IS |: )\S+ )+): (?!.*(?:IS|:) )", r"\1IS "),
)


def is_chinese(text: str) -> bool:
    return bool(_HAN.search(text)) and not _KANA_OR_HANGUL.search(text)


def terms(given: list[str]) -> list[str]:
    found = rewritten(rewritten(english.names_unified(given), asides.CHINESE), _NUMBERS)
    return rewritten(_PHRASES.replaced(found), frames.CHINESE + _GRAMMAR)
