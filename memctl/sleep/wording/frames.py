"""One fact has several frames: "times out after 5 s" is "the timeout is 5 s". Each is rewritten as one.

Where one frame says more than the other, what it adds becomes an `O_` term. Thus "lasts an hour" and
"takes an hour" each repeat "is an hour", and not each other.
"""

from memctl.sleep.wording.phrases import rules

_PLAIN = r"(?:(?!(?:IS|NOT|MUST|SHOULD|CAN|will|only|no|and|or|if|when|that|who|[,:;]) )\S+ )"
_PERSON = "(?:i|he|she|(?:THE )?user|i POSS (?:son|daughter|wife|husband|mother|father|sister|brother))"
_UNIT = "(?:second|minute|hour|day|week|month|year)"
_SPAN = rf"(?:about )?[\d.]+ {_UNIT} "

_COMPARED = """younger/older slower/faster smaller/larger lower/higher worse/better earlier/later
矮/高 慢/快 小/大 少/多 便宜/贵"""
_CONVERSES = dict(
    pair.split("/")
    for pair in [
        "younger/older",
        "slower/faster",
        "smaller/larger",
        "lower/higher",
        "worse/better",
        "earlier/later",
        "矮/高",
        "慢/快",
        "小/大",
        "少/多",
        "便宜/贵",
    ]
)
_MAKERS = {"author": "write", "creator": "create", "inventor": "invent", "founder": "found"}

ENGLISH = rules(
    (
        rf"^({_PLAIN}+)IS ({'|'.join(_CONVERSES)}) than ((?:THE )?{_PLAIN}{{1,2}})$",
        lambda found: f"{found[3]}IS {_CONVERSES[found[2]]} than {found[1]}",
    ),
    (rf"IS THE ({'|'.join(_MAKERS)}) of ", lambda found: f"ED V_{_MAKERS[found[1]]} "),
    (r"IS THE head of |heads (?=THE )", "V_lead "),
    (rf"^(?:THE )?({_PLAIN}+)defaults to ", r"THE default \1IS "),
    (rf"^by default , (?:THE )?({_PLAIN}+)IS (?=\d)", r"THE default \1IS "),
    (rf"^(?:THE )?({_PLAIN}+)IS (\d{_PLAIN}+)by default $", r"THE default \1IS \2"),
    (r"A (\S+ )of mine ", r"i POSS \1"),
    (r"(?<=\d )character long ", "character "),
    (r"(?:(?<=for )|(?<=by )|(?<=after )|(?<=within ))A (?=(?:minute|day|week|month|year) $)", "1 "),
    (r"IS (?:kind|sort) of (?=[a-z]+ $)|IS (?:A bit|somewhat|little,) (?=[a-z]+ $)", "IS somewhat "),
    (r"(?:remains?|V_stay) (?=valid )", "IS "),
    (r"(?:in|on) (?=(?:slack|github|gitlab|jira|notion|confluence|discord|teams|s3) $)", "in "),
    (r"(?<=IS )aged (\d+) $", r"\1 year old "),
    (r"POSS birthplace IS ", "ED IS born in "),
    (r"POSS age IS (\d+) $|IS (\d+) year of age $", r"IS \1\2 year old "),
    (rf"^({_PERSON} IS \d+ )year old $", r"\1O_age "),
    (r"times? out after (?=\d)", "timeout IS "),
    (rf"^THE (?:price|V_cost) of ({_PLAIN}+)IS (?=\d)", r"\1V_cost "),
    (r"IS priced at ", "V_cost "),
    (r"V_cost nothing $|IS free of V_charge $", "IS free "),
    (rf"(?:lasts (?:for )?({_SPAN})|IS ({_SPAN})long )$", r"IS \1\2O_lasting "),
    (rf"V_take ({_SPAN})(?:to (?:V_end|V_run|V_complete) )?$", r"IS \1O_taking "),
    (rf"^({_PLAIN}{{1,2}})V_report to (?!THE )({_PLAIN}{{1,2}})$", r"\1POSS V_manage ROLE IS \2"),
    (rf"^(?!ED )({_PLAIN}+)IS ED V_need (?:for|on) ({_PLAIN}+)$", r"\2V_need \1"),
    (r"(V_need )approval (?:from|by) (?:A |THE )?((?:\S+ ){1,3}?)$", r"\1\2approval "),
    (r"(?:consists? of|IS ED V_(?:make up|compose) of) (?=\d)", "V_have O_total "),
    (r"^it IS ((?:THE )?\S+ )(?:that|who) (?=V_|ED )", r"\1"),
    (r"^ING V_run (?=.* O_taking $)", ""),
    (r"tends? to (?=V_)", "usually "),
    (r"V_avoid ING V_use ", "V_avoid "),
    (r"(NOT [^,]+)at O_all $", r"\1"),
    (r"((?:before|after|when) (?:YOU |ING )?V_\S+ )any ", r"\1O_any "),
    (r"every second (?=T_day)", "every other "),
    (r"(V_(?:go|put) )into ", r"\1in "),
    (r"(V_(?:happen|run|work|apply) )only (?=on |in |at |when |if |with )", r"only \1"),
    (r"(?<=th )T_every_month ", "of T_every_month "),
    (r"IS mandatory ", "IS ED V_need "),
    (r"comes? from ", "IS from "),
    (r"V_speak (\S+ )fluently $", r"IS fluent in \1"),
    (r"^i V_have A ([a-z]+ )who (?=V_|IS )", r"i POSS \1"),
    (r"V_hold (?=A (?:phd|degree|license|passport|visa) )", "V_have "),
    (r"V_own (?=A |\d)", "V_have O_owning "),
    (r"(V_have A (?:\S+ ){1,2})ED V_call ", r"\1ED V_name "),
    (r"(V_have|V_need|V_eat|V_drink|V_contain) no (?=[a-zV])(?!more |less |fewer )", r"NOT \1 "),
    (r"(NOT (?:ED )?(?:O_ever )?V_\S+ |without )any (?!other |of |\d)", r"\1O_any "),
    (r"there IS NOT (?:any|A) ", "there IS no "),
    (r"NOT anymore ([^,;]+)$", r"NOT \1anymore "),
    (r"IS (?:just|simply|merely) (?=A )", "IS O_just "),
    (r"IS (?:quite|pretty|fairly|rather) (?=[a-z]+ $)", "IS O_rather "),
    (r"IS (on|off) (?=by default )", lambda found: f"IS ED V_{'enable' if found[1] == 'on' else 'disable'} "),
    (
        r"(\d \S+ |\d\d+ \S+ )(?:A|every) (hour|day|week|month|year) (?!ago|later|earlier|before|after)",
        r"\1T_every_\2 ",
    ),
    (r"(\d+ \S+ )A (second|minute) $", r"\1every \2 "),
    (r"once (?=every \d|T_every)", "O_once "),
    (r"THE (\d+) th floor |THE second (?=floor )floor ", lambda found: f"floor {found[1] or 2} "),
    (r"(?<=\d )(gb|mb|tb|kg) of ", r"\1 "),
    (r"(?<=[a-z] )that (?=i |WE |YOU )(?<!so that )(?<!now that )", ""),
    (r"^(if [^,]+, )then ", r"\1"),
    (r"cycles? to (?=V_work |school )", "bicycle to "),
    (r"(?:bicycles|V_ride (?:A|i POSS) bicycle) to (?=V_work |school )", "bicycle to "),
    (r"^it IS ([a-z]+) to (V_\S+ (?:(?!to |if |when |, )\S+ )*)$", r"ING \2IS \1 "),
)

_PERIODS = {"天": "day", "日": "day", "周": "week", "月": "month", "年": "year", "小时": "hour"}
_TIME_SPAN = r"[\d.]+ (?:秒|分钟|小时|天|周|个月|年) "
_ONE_NOUN = r"(?:(?!V_|NOT |IS |, |比 |O_|T_)\S+ ){1,6}"
CHINESE = rules(
    (
        rf"^({_ONE_NOUN})比 ({_ONE_NOUN})({'|'.join(_CONVERSES)}) (\d+ \S+ )?$",
        lambda found: f"{found[2]}比 {found[1]}{_CONVERSES[found[3]]} {found[4] or ''}",
    ),
    (r"((?:MUST |IS )?[\d.]+ \S+ )左右 $", r"大约 \1"),
    (r"IS 大约 ", "大约 IS "),
    (r"MUST ((?:(?!, |NOT )\S+ )+?(?:V_\S+ |通过 |after ))(?=才 CAN )", r"\1"),
    (r"after (?=才 CAN )", "O_after "),
    (r"(1 [张份本件杯斤] )(\d+ 元 )$", r"\2\1"),
    (r"([上下本这]) T_day_(\d) ", r"T_\1周_\2 "),
    (r"V_负责 (?=V_(?:维护|管理) )", "O_in_charge "),
    (r"(V_用 [a-z]\S* )V_做 ", r"\1as "),
    (r"T_relative_今年 (?=\d+ 岁 )", "O_now "),
    (r"(?<=岁 )O_done $", "O_now "),
    (r"FORBID 超过 ", "最多 "),
    (r"(\d+ )端口 $", r"端口 \1"),
    (r"^我 (?:POSS )?姓 IS ", "我 姓 "),
    (r"(?:V_做|V_举行) 1 次 ((?:[^\d\s]\S* ){1,3})$", r"\1 1 次 "),
    (r"(?:^|(?<=IS ))从 (?=(?:\S+ ){1,4}to )", "O_from "),
    (r", (?:然后 再|然后|再) (?=V_)|然后 (?:再 )?(?=V_)", "然后 "),
    (rf"(?:在 )?({_TIME_SPAN})(?:after )?V_过期 $", r"有效期 IS \1"),
    (rf"({_TIME_SPAN})(?:after )?超时 $", r"超时 IS \1"),
    (rf"(?:POSS )?V_(?:保留|存) (?:(?:时间|时长|期限|期) IS )?(?={_TIME_SPAN})", "V_保留 "),
    (rf"(?:为期|持续|(?:POSS )?时长 IS) (?={_TIME_SPAN})", "IS O_lasting "),
    (r"(?:POSS )?(?:上限|最大) (?:IS )?(?=\d)", "最多 "),
    (r"(?:POSS )?(?:下限|最小) (?:IS )?(?=\d)", "至少 "),
    (r"(?:MUST )?至少 (?:MUST |IS |V_有 )*(?=\d)", "至少 "),
    (r"最多 (?:只 )?(?:IS |CAN |只能 )", "最多 "),
    (r"来自 (?:在 )?((?:\S+ ){1,6})$", r"IS \1人 "),
    (r"(?:POSS )?出生地 (?:IS|在) ", "V_出生 在 "),
    (r"(老家|地址|总部|工位) IS (?=[^ -~])", r"\1 在 "),
    (r"(?:POSS )?职业 IS ", "IS "),
    (r"(?:POSS )?年龄 IS (?=\d+ 岁 )", ""),
    (r"(T_date\S+ )过 生日 $", r"生日 IS \1"),
    (r"(?:在 )?(?:V_读|上|念) (?=小学 |中学 |大学 |初中 |高中 |幼儿园 |[初高大] [1-4] |\d 年级 )", "V_读 "),
    (r"^我 家 (?:POSS )?(?=猫 |狗 |孩子 |儿子 |女儿 )", "我 POSS "),
    (r"V_养 (?=(?:O_done )?\d)", "V_有 O_keeping "),
    (r"(?<!第 )(\d+ )([名位台辆只]) (?=[^ -~]|V_)", r"\1O_\2 "),
    (r"按 (天|日|周|月|年) (?!\d)", lambda found: f"T_every_{_PERIODS[found[1]]} "),
    (
        r"(?<!第 )1 (天|周|年) (?=(?:(?!before|after|O_done|过)\S+ ){0,3}\d+ [次杯顿片粒] )",
        lambda found: f"T_every_{_PERIODS[found[1]]} ",
    ),
    (r"(T_every\S+ (?:[^\d\s]\S* )+)1 次 $", r"\1O_once "),
    (r"(V_希望 (?:(?!NOT )\S+ )*?)CAN ", r"\1"),
    (r"得 (?=V_|O_through |O_first |在 |通过 )", "MUST "),
    (r"^(只 (?:(?!, )\S+ )+)才 (?=CAN )", r"\1"),
    (r"^(?:因为 )?((?:(?!, |因为 )\S+ )+), 所以 ", r"因为 \1, "),
    (r"^(如果 .*), (?:那么|那|则) ", r"\1, "),
    (r"^比起 ([^,]+), ([^,]*?)V_偏好 ([^,]+)$", r"\2V_喜欢 \3胜过 \1"),
    (r"既 (V_\S+ )([^,]+), (?:O_also|又) \1", r"\1\2and "),
    (r"归 ([^,]+?)(?:管|V_负责) $", r"by \1V_负责 "),
    (r"通过 (?=(?:[^\sV]+ ){1,4}(?:V_举行 )?V_(?:交流|通知|联系|发送|登录|付|部署) )", "V_用 "),
    (r"每 1 (小时|天|周|年) ", lambda found: f"T_every_{_PERIODS[found[1]]} "),
    (r"O_done NOT (?=V_)", "NOT 再 O_done "),
    (r"(?<=在 )1 [家所] (?=\S)", "O_a "),
    (r"(?<=这 )[台份款位项] ", ""),
    (r"(V_\S+ )when (?=MUST |FORBID )", r"\1O_when "),
    (r"会 被 (?=V_(?:重置|清理|备份|归档|刷新|轮换|压缩|加密) $)", "O_will "),
    (r"待 在 ", "在 "),
    (r"速 度 (?=(?:O_\S+ )?[快慢] $)", ""),
    (r"(文件夹 )下 (?=$|, )", r"\1O_in "),
    (r"(语雀|飞书|钉钉|微信|网盘|平台|系统) 上 (?=$|, )", r"\1 O_in "),
    (r"(to [a-z]\S* )上 (?=(?:O_done )?$)", r"\1O_in "),
)
