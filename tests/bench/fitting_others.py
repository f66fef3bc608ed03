"""Made-up notes among which the fitting facts are hidden. They share their topics but answer no question."""

import random
import string

_CHOICES = {
    "person": "Aiko,Bruno,Carla,Dmitri,Elif,Farid,Greta,Hugo,Imani,Joao,Katya,Luis,Mei,Nils,Oona,Pavel",
    "service": "catalog,notifier,gateway,scheduler,exporter,inventory,pricing,audit,shipping,reports,"
    "geocoder,loyalty,ratings,onboarding,admin",
    "part": "queue,health check,config loader,retry loop,dashboard,client library,batch job,cache,README,"
    "metrics endpoint,CSV export,test suite,schema,alert rule",
    "trouble": "times out under load,logs too much,needs a rewrite,has no owner yet,was slow last time,"
    "ignores empty input,uses an old dependency,is missing documentation,returns duplicates,starts twice",
    "done": "reviewed,refactored,profiled,renamed,documented,reverted,simplified,split up,benchmarked",
    "day": "Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday",
    "month": "January,February,March,April,May,June,July,August,September,October,November,December",
    "city": "Oslo,Turin,Austin,Nairobi,Kyoto,Lyon,Quito,Perth,Tallinn,Calgary,Seville,Busan",
    "food": "ramen,falafel,pancakes,goulash,dumplings,paella,apple pie,lentil soup,tacos,risotto",
    "pastime": "bouldering,knitting,board games,birdwatching,salsa dancing,photography,kayaking,baking bread",
    "thing": "umbrella,charger,backpack,desk lamp,headset,notebook,jacket,water bottle,ladder,suitcase",
    "place": "the garage,the attic,the hallway cupboard,reception,the kitchen drawer,the meeting room",
    "topic": "hiring,the roadmap,pricing tiers,the offsite,support volume,the budget,user interviews",
    "verb": "load,sync,build,merge,check,render,fetch,resolve",
    "noun": "order,batch,report,token,route,coupon,parcel,account",
    "zh_person": "小李,张伟,陈静,刘洋,赵敏,小周",
    "zh_thing": "订单模块,库存报表,消息队列,登录页面,搜索接口,监控面板,用户手册",
    "zh_done": "修改了,检查了,重写了,讨论了,优化了",
    "zh_like": "吃火锅,打羽毛球,看小说,听音乐,学画画,喝咖啡",
}
_SHAPES = (
    "The {part} of the {service} service {trouble}.",
    "{person} {done} the {service} {part} in {month}.",
    "{person} said on {day} that the {service} {part} {trouble}.",
    "TASK-{number}: the {service} {part} {trouble}.",
    "{verb}_{noun} in {service}/{noun}s.py {trouble}.",
    "We agreed to look at the {service} {part} again in {month}.",
    "The {service} service handled {number} {noun}s last {day}.",
    "I {done} the {part} for {service} and it still {trouble}.",
    "{person} likes {food} and goes {pastime} on {day}s.",
    "{person} is visiting {city} in {month}.",
    "{person} recommended a place for {food} in {city}.",
    "I lent my {thing} to {person} on {day}.",
    "{person}'s {thing} is in {place}.",
    "Talk to {person} about {topic} before {month}.",
    "The {city} team wants a call about {topic} on {day}.",
    "{person} prefers to discuss {topic} over {food}.",
    "{zh_person}昨天{zh_done}{zh_thing}。",
    "{zh_person}喜欢{zh_like}，也负责{zh_thing}。",
    "{person} a parlé du projet {service} pendant son voyage à {city}.",
    "{person} revisó el informe de {service} en {city}.",
    "{person} hat den Bericht über {service} nach {city} geschickt.",
    "{person} проверил отчёт по проекту {service}.",
    "{person}さんは{service}の資料を更新しました。",
    "{person} 님이 {service} 문서를 수정했습니다.",
)


def others(count=2000):
    chance = random.Random(4)
    notes = {}
    while len(notes) < count:
        shape = chance.choice(_SHAPES)
        names = [name for _, name, _, _ in string.Formatter().parse(shape) if name in _CHOICES]
        values = {name: chance.choice(_CHOICES[name].split(",")) for name in names}
        notes[shape.format(number=chance.randrange(100, 9000), **values)] = None
    return list(notes)
