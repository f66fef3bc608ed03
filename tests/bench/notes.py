"""Seeded everyday notes: distractors for the recall sets and a corpus for speed benchmarks.

The templates and word lists are model-written. The notes are about their own people and services, so none
answers a question in ``everyday-facts.jsonl``.
"""

import random
from collections.abc import Sequence
from string import Formatter

_Slots = dict[str, Sequence[str]]
_Template = list[tuple[str, Sequence[str]]]


def _split(text: str) -> list[str]:
    return [item.strip() for item in text.split("|")]


def _numbers(pattern: str, start: int, stop: int) -> list[str]:
    return [pattern.format(number) for number in range(start, stop)]


_FIRST_NAMES = _split(
    """Aaron|Abena|Adele|Akira|Alvaro|Anika|Basil|Bianca|Boris|Callum|Carmen|Cedric|Dalia|Darius|Delphine|
    Edwin|Elif|Emeka|Esther|Fabian|Farah|Fiona|Gavin|Gloria|Goran|Hamid|Helga|Hugo|Imani|Irina|Ivan|Jasper|
    Joanna|Jorge|Kamal|Keiko|Kirsten|Lars|Leila|Lorenzo|Malik|Mei|Milos|Naomi|Nikhil|Nuno|Odile|Oscar|Paloma|
    Pavel|Quentin|Rania|Rohan|Ruth|Selma|Stefan|Tariq|Thea|Ulrich|Uma|Vera|Vikram|Wanda|Xavier|Yasmin|Zoltan"""
)
_SURNAMES = _split(
    """Abbott|Baptiste|Castillo|Dimitrov|Eriksen|Farouk|Gallagher|Horvat|Ibrahim|Jansen|Kowalski|Lombardi|
    Mensah|Nakamura|Ortega|Petrov|Quinn|Rahman|Sandoval|Thapa|Underwood|Varga|Whitaker|Yilmaz|Zielinski"""
)
_AREAS = _split(
    """catalog|coupon|shipping|loyalty|wishlist|tax|fleet|geocoding|captions|survey|referral|warranty|quota|
    roster|telemetry|auction|voucher|ratings|pricing|returns|sitemap|playlist|booking|dispatch|forecast|
    moderation|consent|glossary|leaderboard|timesheet|supplier|seating|parcel|tariff|rebate|lobby"""
)
_KINDS = _split("api|worker|sync|ui|proxy|indexer|scheduler|admin|importer|feed")
_MONTHS = _split("January|February|March|April|May|June|July|August|September|October|November|December")

_COMMON: _Slots = {
    "who": _FIRST_NAMES * 25 + [f"{first} {last}" for first in _FIRST_NAMES for last in _SURNAMES],
    "area": _AREAS,
    "svc": [f"{area}-{kind}" for area in _AREAS for kind in _KINDS],
    "ticket": [f"{key}-{n}" for key in _split("CAT|SHIP|LOY|GEO|MOD|FLT|QA|UX") for n in range(100, 5000)],
    "ver": [f"{a}.{b}.{c}" for a in range(7) for b in range(25) for c in range(10)],
    "small": _numbers("{}", 2, 13),
    "n": _numbers("{}", 12, 900),
    "pct": _numbers("{}%", 3, 70),
    "dom": _numbers("{}", 1, 29),
    "pr": _numbers("#{}", 200, 9000),
    "ref": [f"{key}{n}" for key in _split("KD|MX|RB|TN|WZ") for n in range(10007, 99999, 23)],
    "time": [f"{hour}:{minute:02}" for hour in range(8, 19) for minute in (0, 15, 30, 45)],
    "func": [
        name
        for verb in _split("load|merge|validate|render|sync|resolve|archive")
        for area in _AREAS
        for noun in _split("rows|batch|state|summary")
        for name in (f"{verb}_{area}_{noun}", f"{verb}{area.title()}{noun.title()}")
    ],
    "path": [
        f"{root}/{area}/{leaf}"
        for root in _split("src|lib|internal|apps")
        for area in _AREAS
        for leaf in _split("models.py|handler.go|index.ts|schema.sql|client.rb|mapper.kt|defaults.toml")
    ],
    "city": _split(
        """Oslo|Ghent|Turin|Leeds|Graz|Tallinn|Denver|Austin|Calgary|Nairobi|Pune|Perth|Bilbao|Gdansk|Bergen|
        Riga|Cork|Malmo|Quito|Accra|Hanoi|Basel|Brno|Halifax"""
    ),
}

_ENGLISH: _Slots = {
    "date": [text for month in _MONTHS for d in range(1, 29) for text in (f"{d} {month}", f"{month} {d}")],
    "month": _MONTHS,
    "day": _split("Monday|Tuesday|Wednesday|Thursday|Friday"),
    "bug": _split(
        """drops the last row of a batch|hangs on empty input|counts cancelled items twice|ignores the locale|
        returns stale totals|leaks file handles|truncates long titles|sorts numbers as text|skips page two|
        crashes on emoji|loses the trailing slash|shows archived entries|swaps width and height"""
    ),
    "cause": _split(
        """an off-by-one in the cursor|a missing null check|a renamed column|an unbounded queue|a bad default|
        two writers racing|a typo in the manifest|a swallowed exception|an outdated fixture|a greedy regex"""
    ),
    "change": _split(
        """adds bulk editing|removes the legacy endpoint|speeds up cold starts|splits the settings screen|
        introduces soft deletes|tightens input checks|adds a dry run|compresses responses|supports drafts|
        reworks the empty state|batches outgoing events|adds keyboard navigation"""
    ),
    "tech": _split(
        """RabbitMQ|Cassandra|Memcached|Flask|Spring Boot|Svelte|Elixir|gRPC|DynamoDB|Celery|Envoy|Rails|
        ClickHouse|NATS|Pulsar|Laravel|Solr|Nomad|MariaDB|Ember"""
    ),
    "metric": _split("p95 latency|error rate|queue depth|CPU use|startup time|payload size|cache miss rate"),
    "topic": _split(
        """the hiring plan|vendor renewals|the accessibility audit|next year's roadmap|the partner pilot|
        support backlog|the rebrand|capacity planning|the intern projects|churn interviews|the trade show|
        the localisation budget|the help centre rewrite|reseller margins|the usability study"""
    ),
    "doc": _split("slides|estimate|draft contract|mockups|test plan|summary|spreadsheet|proposal|checklist"),
    "taste": _split(
        """prefers agendas a day ahead|likes diagrams more than long documents|would rather pair than review|
        wants demos recorded|dislikes surprise calls|prefers printed handouts|takes notes on paper|
        likes walking meetings|wants figures in a spreadsheet|prefers async updates|avoids open-plan areas"""
    ),
    "hobby": _split(
        """pottery|birdwatching|fencing|sailing|woodworking|salsa|calligraphy|beekeeping|archery|knitting|
        kayaking|improv|astronomy|quilting|geocaching|table tennis"""
    ),
    "food": _split(
        """dumplings|falafel|pierogi|lemon tart|paella|bibimbap|gnocchi|tacos|banana bread|pho|samosas|
        cinnamon buns|empanadas|baklava"""
    ),
    "item": _split(
        """light bulbs|bin bags|AA batteries|printer paper|dish soap|picture hooks|envelopes|masking tape|
        candles|sponges|shoe polish|paper towels|wood glue|napkins|clothes pegs|wrapping paper"""
    ),
    "thing": _split(
        """ladder|projector|tent|tripod|label maker|sewing machine|folding table|cool box|microphone|
        pressure washer|suitcase|jigsaw puzzle|whiteboard|extension lead"""
    ),
    "shop": _split("hardware shop|corner shop|market|stationer's|supermarket|discount store"),
    "room": _split("Aspen|Birch|Cedar|Maple|Rowan|Willow|Alder|Larch"),
}
_ENGLISH_TEMPLATES = _split(
    """{svc} {bug}; tracked in {ticket}.|{ticket}: {func} {bug}|{who} traced the {svc} failure to {cause}.|
    {func} in {path} {bug}, probably {cause}.|{svc} {ver} {change}.|PR {pr} from {who} {change} in {svc}.|
    {svc} has been on {tech} since {month}; {who} did the move.|TODO: split up {func}, it is {n} lines now|
    {who} is trying {tech} for the {area} prototype.|After {ver}, {metric} on {svc} fell by {pct}.|
    {svc} runs {small} replicas in {city}.|Reverted {pr} because {svc} {bug}.|{ticket} duplicates {ticket}.|
    {path} is only read by {svc}, safe to move later.|Keep {svc} at {ver} until {ticket} is closed.|
    The {area} table gains about {n} thousand rows a week, according to {who}.|
    {func} is deprecated as of {ver}; callers should move to {func}.|{svc} handles {n} items per batch.|
    Load test on {date}: {svc} held {n} requests a second before {metric} climbed.|
    {who} wrote most of {path} and is happy to walk people through it.|
    Spike on {tech} for {svc} took {small} days. Promising, but {metric} rose {pct}, so it is parked for now.|
    A customer in {city} says the {area} screen {bug}. {who} can reproduce it and suspects {cause}.|
    Meeting with {who} about {topic} on {date} at {time}.|{who} owes {who} the {doc} for {topic} by {day}.|
    {area} sync, {date}: agreed to postpone {topic} until {month}.|Booked {room} for {topic}, {day} {time}.|
    {who} and {who} disagree on {topic}; revisit after {date}.|{who} presents the {area} {doc} on {date}.|
    Notes from {date}: {who} wants {small} more weeks for {topic}, and the {doc} still needs numbers.|
    {who} is away from {date} for {small} days; {who} covers {area}.|{who} joined the {area} team in {month}.|
    The {city} workshop on {topic} drew {n} people.|{who} from the {area} team {taste}.|
    {who} {taste}, especially for {topic}.|{who} took up {hobby} after moving to {city}.|
    {who} recommends the {food} near the station in {city}.|{who} is bringing {food} to the {month} potluck.|
    {who} teaches {hobby} on {day} evenings.|Pick up {item} and {item} at the {shop} on {day}.|
    buy {item}, {item} and {small} packs of {item}|Return the {thing} to {who} before {date}.|
    {who} is selling a {thing} for {n} euros.|Drop off {item} for {who} around {time}.|
    Order {ref} ({thing}) should arrive on {date}.|Purchase order {ref} covers {topic}; {who} signed it.|
    Asset tag {ref} is the {thing} in the {room} room.|Supplier quote {ref} is valid until {date}.|
    {who} lands in {city} on {date} at {time}.|Send {who} a thank-you card for help with {topic}."""
)

_CHINESE: _Slots = {
    "who": [
        a + b for a in "赵钱孙吴郑冯蒋沈韩杨朱秦" for b in _split("文博|雨桐|志远|晓琳|海涛|思琪|建平|若楠")
    ],
    "date": [f"{month}月{day}日" for month in range(1, 13) for day in range(1, 29)],
    "topic": _split("招聘计划|供应商续约|展会筹备|用户访谈|品牌升级|渠道返点|实习生课题|客服积压"),
    "bug": _split("翻页时会漏数据|遇到空输入会卡住|标题过长会被截断|排序结果不稳定|会重复统计已取消的记录"),
    "item": _split("灯泡|垃圾袋|打印纸|洗洁精|胶带|信封|衣架|电池"),
    "hobby": _split("书法|陶艺|钓鱼|围棋|剪纸|射箭|木工"),
}
_CHINESE_TEMPLATES = _split(
    """{date}和{who}开会讨论{topic}。|{svc} {bug}，{who}在跟进 {ticket}。|{who}说{topic}的材料{date}前能给。|
    {date}顺路帮{who}带{item}和{item}|{who}最近迷上了{hobby}，还拉着{who}一起。|{svc} {ver} 已交给{who}验收。|
    {func} {bug}，先记一笔。|采购单 {ref} 是{item}，{who}已签收。"""
)
_OTHER_TEMPLATES = _split(
    """Reunión con {who} el día {dom} a las {time} para revisar {svc}.|{who} llevará los folletos a {city}.|
    {who} kümmert sich bis zum {dom}. um {ticket}.|Bestellung {ref} für {who} liegt am Empfang.|
    {who} présente la maquette de {svc} à {time}.|Le devis {ref} attend la signature de {who}.|
    {who} vai apresentar o protótipo de {svc} no dia {dom}.|{who} проверяет {svc} {ver}, задача {ticket}.|
    {svc} の仕様について {who} さんと{dom}日に打ち合わせ。|{who} 님이 {dom}일까지 {ticket} 검토 예정."""
)


def _compile(templates: Sequence[str], slots: _Slots) -> list[_Template]:
    """Turn each template into pairs of literal text and the choices that follow it."""
    choices = _COMMON | slots
    return [
        [(literal, choices[field] if field else ("",)) for literal, field, _, _ in Formatter().parse(text)]
        for text in templates
    ]


# English is listed twice, so that about one note in seven is in another language.
_TEMPLATES = (
    _compile(_ENGLISH_TEMPLATES, _ENGLISH) * 2
    + _compile(_CHINESE_TEMPLATES, _CHINESE)
    + _compile(_OTHER_TEMPLATES, {})
)


def other_notes(count: int, seed: int) -> list[str]:
    """Return ``count`` distinct short notes. For one seed, a shorter list is a prefix of a longer one."""
    if count < 0:
        raise ValueError(f"count must not be negative, got {count}")
    draw = random.Random(seed).random
    notes: dict[str, None] = {}
    while len(notes) < count:
        template = _TEMPLATES[int(draw() * len(_TEMPLATES))]
        note = "".join([literal + choices[int(draw() * len(choices))] for literal, choices in template])
        notes[note] = None
    return list(notes)


def questions_about(notes: Sequence[str], count: int, seed: int = 0) -> list[str]:
    """Queries for timing: a question word and a few words from some note."""
    chance = random.Random(seed)
    openings = ("what do we know about", "when was", "who said", "where is", "why did")
    picked = (chance.choice(notes).rstrip(".").split() for _ in range(count))
    return [
        f"{chance.choice(openings)} {' '.join(chance.sample(words, min(4, len(words))))}?" for words in picked
    ]
