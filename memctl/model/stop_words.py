"""Words that say little about what a query is after. They are written as `terms.fold` leaves them."""

_ENGLISH = """
a about after again all also am an and any anything are as at be because been before being both but by can
could did do does doing during each either else ever for from had has have having he her here hers herself
him himself his how i if in into is it its itself just many me might mine much must my myself no nor not of
on onto or other our ours ourselves please shall she should so some something such than that the their
theirs them themselves then there these they this those through to too upon us very was we were what
whatever when where whether which while who whom whose why will with would you your yours yourself
"""
# Only those that are not also words, or common names, in English.
_OTHER_SPACED = """
al como con cual cuales cuando cuanto cuantos de del donde el en es esta la las los mi mis para por que quien
se su un una y
au aux avec ce combien dans des du est et il je le les ma mes nous ou quand quel quelle quels qui quoi sur une
auf bei das dem den der ein eine einen fur ich im ist mein meine meinem meinen sich sind und von wann warum
welche welchem welchen welcher welches wer wie wir wird wo zu zum
da e em meu minha na o onde qual quando quem um uma che chi di mio
а в где и из как какая какие какой когда кто ли мне мои моя мы на не о по с сколько у что это я
"""
_UNSPACED = """
什么 怎么 怎样 如何 哪里 哪儿 哪个 哪些 多少 为什 时候 我们 你们 他们 请问 是不 不是 有没
为什么 怎么样 什么样 多久 是否 一下 帮我 啥 為什麼 怎麼 哪裡 時候
的 了 是 在 我 你 他 她 它 们 吗 呢 吧 啊 哪 谁 几 和 个 这 那 有 這 們 嗎 誰 什麼 何 私
です ます すか した して いる いま から まで には では とは のは はど はい はな
どこ どの どれ いつ だれ なん する しま ある あり りま
まし たか てい これ それ この その
무엇 뭐야 뭔가 어디 언제 누구 어떤 어떻 인가 가요 나요 니까 니다 습니 입니 합니 에서 하는 나는 내가
"""

SPACED = frozenset((_ENGLISH + _OTHER_SPACED).split())
UNSPACED = frozenset(_UNSPACED.split())
