"""What is said around a fact and is no part of it. These rules see tokens, before any other rewriting."""

from memctl.sleep.wording.phrases import rules
from memctl.sleep.wording.tokens import tokens


def _any_of(phrases: str) -> str:
    return f"(?:{'|'.join(' '.join(tokens(each)) for each in phrases.split('|'))}) "


_ANYWHERE = _any_of(
    """by the way|btw|fyi|just fyi|for the record|for reference|for your information|just so you know
    |as a reminder|just a reminder|quick reminder|quick note|side note|heads up|heads-up|just a heads up
    |to be clear|just to be clear|to clarify
    |to be honest|honestly|frankly|in fact|of course|obviously|anyway|incidentally|as you know
    |as i said|as i mentioned|as mentioned|like i said|for what it's worth|fwiw|keep in mind|bear in mind
    |personally|essentially|you know|thanks"""
)
_FIRST = _any_of("oh|ah|um|uh|hmm|well|so|ok|okay|hey|yeah|yes|again|note|remember|reminder|important|ps")
_BEFORE_THAT = _any_of(
    "note|remember|keep in mind|bear in mind|be aware|don't forget|do not forget|it's worth noting"
)
ENGLISH = rules(
    (rf"^(?:(?:{_ANYWHERE}|{_FIRST})[,:—] (?:and )?)+(?=\S)", ""),
    (rf"^(?:just )?(?:please )?(?:{_BEFORE_THAT}that |(?:remember|make sure|be sure) to )", ""),
    (r"^(?:please (?:note|remember) [,:] |fyi |btw |don't forget to |do not forget to )(?=\S)", ""),
    (rf", {_ANYWHERE}(?:, |$)|(?:by the way|btw) $", ""),
    (r"^(i |we )(?:personally|honestly|simply) ", r"\1"),
    (r", though $", ""),
    (r"^it (?:is|was) ((?:in|on|at) \S+ )that ", r"\1, "),
    (r"let's ", "let us "),
    (r"(?<=[a-z] )# (?=\d)", ""),
    (r"(\d+) – (?=\d)", r"\1-"),
    (r"(?<=[a-z] )[–—] (?=[a-z])", ": "),
    (r"^([a-z][^()]* )\( ((?:(?!and |or |not )[a-z]+ )+)\) (?=[^()]*$)", r"\1, \2, "),
    (r"(?<=i )do (?=like |love |enjoy |prefer |have |want |need )", ""),
    (r"(?:, )?too $", "also "),
    (r"(dr|mr|mrs|ms|prof|vs|approx) \. ", r"\1 "),
    (r"^((?:[a-z]+ |[,:] )*?[a-z]+) / (?=[a-z]+ )", r"\1/"),
    (r"(have|has|[a-z]+'ve) got (?=a |an |no |\d|two |three |four )", r"\1 "),
    (r"(?<=[a-z]{2} )[;.!] (?=[a-z]+ [a-z])", ", "),
    (r"([a-z]+)'s (?=[a-z]+ed (?:on|in|at|by|to|for|with) )", r"\1 is "),
    (r"([a-z]+)'d (?=rather |like |prefer |love )", r"\1 would "),
    (r"(\S+)'s (?=an? |the |not (?!been )|on (?!call )|at |from )(?<!let's )", r"\1 is "),
    (r"(he|she|there)'s (?=no |in |allergic )", r"\1 is "),
)

_CHINESE_FIRST = _any_of(
    """对了|嗯|哦|噢|呃|哎|那个|话说|好的|是的|总之|其实|另外|还有|说实话|老实说|说真的|说起来|顺便说一句
    |顺便说一下|顺便说下|顺便一提|顺便提一下|顺便提一句|补充一下|补充一句|补充|说明一下|提醒一下|提醒|提示
    |温馨提示|记住|请记住|记一下|注意|请注意|注意一下|备注|跟你说|跟你说一下|再说一遍|其实吧|其实呢|就是|就是说|怎么说呢|实际上|事实上|说白了|老实讲|强调一下|简单来说|fyi"""
)
CHINESE = rules(
    (rf"^(?:{_CHINESE_FIRST}[,:] )+(?=\S)", ""),
    (r"^(?:请 记 住 |记 得 |别 忘 了 |请 (?![假求勿]))", ""),
    (r"(?<=\S \S )(?<![二哈] )[哈呢嘛哟喔噢呐咯] (?=$|, )|, 谢 谢 $", ""),
    (r"((?:如 果|要 是|假 如|若) [^,]+?)的 话 (?=,|就)", r"\1"),
    (r"^([^,]+?)的 话 (?=(?:, [^,]*)?就 )", r"如 果 \1"),
    (r"(?<=\S \S )就 (?:行|好|可 以) (?:了 )?$|即 可 $", "O_enough "),
    (r"(?<=[^ -~] )[;.!] (?=[^ -~])", ", "),
    (r"^(?:每 )?当 (?![前地天年月日时然初成作])(?=[^,]*时 )", ""),
    (r"(?<![\d一二两三四五六七八九上下前后] )半 年 ", "六 个 月 "),
    (r"(?<=我 )([哥姐弟妹]) (?![哥姐弟妹夫们])", r"\1 \1 "),
    (r"(?<=[坏丢] )掉 ", ""),
    (r"(\d+:\d\d)-(?=\d+:)", r"\1 到 "),
    (r"的 话 , (?![不别要得可很都没] )", "O_topic "),
    (r"^如 (?![果何今此下同])(?=.* [就则请] )", "如 果 "),
    (r"(?<=[洁短单细快慢观式接静淡楚] )(?:一 些|一 点|点) (?:儿 )?(?=$|的 )", "O_somewhat "),
    # Elsewhere 十分 is ten minutes or ten points.
    (r"(?<![\d一二三四五六七八九点扣得] )十 分 (?=[喜讨重敏擅关复简稳满感紧方熟])", "非 常 "),
    (r"(?<=我 )本 人 |(?<=[\d一二三四五六七八九十] 月 )份 ", ""),
    (r"(?<=是 )(?:一 )?个 (?=[^ -~] )(?![人别性体子月星礼钟半多]|小 时)", "O_a "),
    (r"(?<=有 )(?=个 (?![人别性体子]))|(?<=[养有] 了 )(?=[个只] )", "一 "),
    (r"(?<=[点会哪这那玩] )儿 (?![子童科])", ""),
    (r"(?<![我你他她咱们] )俩 ", "两 个 "),
)
