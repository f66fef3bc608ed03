"""English verbs, and phrases that mean the same. Words that often name things (main, pull) have none."""

# Synonyms are joined by slashes.
VERBS = """
accept access add adopt affect allow/permit answer/reply/respond approve archive arrive ask assign attend
authenticate avoid believe belong block book/reserve borrow bring build buy/purchase cache call cancel cap
cause change charge check/verify choose/pick/select clean clear close commit compile compress configure
connect contact contain cook copy cost cover crash create decide decrease/reduce decrypt delete/remove depend
deploy deprecate describe disable/deactivate dislike/hate document drink drive drop eat email enable/activate
encrypt end/finish enforce expire export expose fail feed fetch find fix/repair flag fly follow
forbid/prohibit/ban format forward freeze generate get/receive give go grow handle have help/assist hire hold
import include increase/raise indent install invite join keep/retain know launch lead learn leave lend
like/enjoy/love limit lint listen live/reside load lock log maintain make manage marry meet mentor merge
migrate mirror monitor move/relocate name need/require notify open order owe own page park pass pay pin plan
play practice/practise prefer/favor/favour process protect provide publish purge push put queue read rebase
rebuild recommend/suggest record refresh reject release renew rent replace replicate report reset
restart/reboot restore retry return review rotate run save say scan schedule see sell send serve set share
ship show/display sign skip sleep speak squash start/begin stay stop store study submit support swim switch
sync/synchronize take talk teach tell test think throw track travel trigger try turn update upgrade upload
use/utilize/utilise validate visit wait wake walk want watch wear work write happen/occur host locate base
"""
PAST = """
bought buy, rebuilt rebuild, brought bring, built build, began begin, begun begin, chose choose, chosen
choose, drank drink, drove drive, driven drive, ate eat, eaten eat, fed feed, found find, flew fly, forbidden
forbid, froze freeze, frozen freeze, got get, gave give, given give, went go, grew grow, had have, held hold,
kept keep, knew know, known know, led lead, lent lend, made make, met meet, paid pay, ran run, said say, saw
see, seen see, sold sell, sent send, shown show, slept sleep, spoke speak, spoken speak, took take, taken
take, taught teach, told tell, thought think, threw throw, thrown throw, woke wake, wore wear, wrote write,
written write
"""
# Each takes an s in the plural.
NOUNS = """
repository/repo database/db application/app configuration/config environment/env directory/folder/dir
document/doc dependency/dep specification/spec parameter/param argument/arg variable/var certificate/cert
administrator/admin developer/dev colleague/coworker/co-worker/workmate kid/child mother/mom/mum father/dad
grandmother/grandma grandfather/grandpa bicycle/bike car/automobile movie/film photo/photograph/picture
apartment/flat holiday/vacation doctor/physician phone/telephone/cellphone television/tv refrigerator/fridge
color/colour favorite/favourite organization/organisation behavior/behaviour license/licence center/centre
standup/stand-up website/site retrospective/retro approval/sign-off on-call/oncall wifi/wi-fi
frontend/front-end backend/back-end timezone/time-zone login/log-in/sign-in postmortem/post-mortem
"""
# Singular and plural are the same, since a number goes with them.
UNITS = """
second/sec minute/min hour/hr day week/wk month year/yr millisecond/ms gb/gigabyte mb/megabyte kb/kilobyte
tb/terabyte km/kilometer/kilometre kg/kilogram/kilo character/char mile
"""
PHRASES = """
THE = the | our | its; A = a | an; POSS = 's; i POSS = my; WE = we; YOU = you
NOT = not | do not | instead of | rather than | and not; NOT ED = did not; NOT O_ever = never | do not ever
NOT again = no longer | not any longer; again = anymore | any more; no, = no ,
MUST = must | have to | need to | is required to | have got to; SHOULD = should | ought to
NEEDLESS = do not have to | do not need to | need not | no need to | is not required to
CAN = can | is able to | is allowed to; CAN NOT = cannot | is unable to | is not allowed to | is not able to
will = is going to; IS ED V_forbid = is not allowed; few, = a few; little, = a little
O_now = now | currently | right now | at the moment | at present | presently | these days | nowadays
O_very = very | really | strongly | a lot | very much | highly; O_all = all | all of; O_always = always
O_also = also | as well; O_both = both; O_exactly = exactly; O_automatically = automatically; O_still = still
= please | actually | basically | definitely | indeed | o'clock; a lot of = a lot of | lots of
usually = usually | normally | typically | generally; often = often | frequently
only = only | solely | exclusively
about = approximately | roughly | around; maybe = maybe | perhaps; because = because; if = if
before = before | prior to | ahead of; until = until | till; through = through | via; and = and | &
to = in order to; at most = at most | no more than | up to | a maximum of; at least = at least | a minimum of
maximum = maximum | max; minimum = minimum; more than = more than; less than = less than | fewer than
every = every | each | per; T_every_day = daily | every day | each day | everyday | once a day
T_every_week = weekly | every week | each week | once a week
T_every_night = nightly | every night | each night
T_every_month = monthly | every month | each month | once a month
T_every_hour = hourly | every hour | once an hour
T_every_year = yearly | annually | every year | each year | once a year
T_every_quarter = quarterly | every quarter | once a quarter; T_every_weekday = every weekday | on weekdays
T_every_morning = every morning | each morning | in the mornings
T_every_evening = every evening | each evening
T_every_weekend = every weekend | on weekends | at weekends; T_clock_12:00 = noon | midday
T_clock_0:00 = midnight
2 times = twice; 30 minute = half an hour; 1 hour = an hour; % = % | percent | per cent
V_own = is responsible for | is in charge of; V_own ROLE = owner; V_manage ROLE = manager
V_maintain ROLE = maintainer; V_lead ROLE = leader; V_review ROLE = reviewer
V_dislike = do not like | cannot stand; V_like = is fond of | is a fan of
V_depend on = depend on | rely on | relies on
V_live in = is based in; V_work at = work for | is employed by | is employed at; V_happen = take place
V_enable = turn on | switch on; V_disable = turn off | switch off; V_backup = back up | backs up
ED V_enable = turned on | switched on; ED V_disable = turned off | switched off; ED V_backup = backed up
V_wake = wake up | get up; V_send = send out; ED V_send = sent out; V_use = make use of
IS ED V_name = is called; V_email = e-mail; IS ED V_limit to = is capped at
IS allergic to = have an allergy to
production = prod | production environment | prod environment; staging = staging environment
postgresql = postgres; kubernetes = k8s; javascript = js; typescript = ts
vscode = vs code | visual studio code
pr = pull request; prs = pull requests; mongodb = mongo; macos = mac os; timezone = time zone
kids = children
dependencys = dependencies; repositorys = repositories; directorys = directories; documents = documentation
dark mode = dark theme; light mode = light theme; large = big; fast = quick; short = brief | concise
information = info; authentication = auth; deadline = due date; gray = grey; codebase = code base
mandatory = compulsory; everyone = everybody; nobody = no one; phone number = telephone number
"""
OPENINGS = """
note|note that|remember|remember that|remember to|reminder|fyi|btw|by the way
|keep in mind that|for the record|just so you know|as a reminder|heads up|make sure to|be sure to"""
FOREIGN = """el la los las del una por con que le les des du une est et pas der das und ist nicht ein eine mit
il che non di um uma não het een niet och är inte bir ve"""
