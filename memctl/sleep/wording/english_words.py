"""English verbs, and phrases that mean the same. Words that often name things (main, pull) have none."""

# Synonyms are joined by slashes.
VERBS = """
accept access accompany acknowledge acquire add adjust adopt advise affect aggregate alert allow/permit
analyze/analyse announce answer/reply/respond apply approve archive arrive ask assign attach attend audit
authenticate authorize/authorise automate avoid bake base batch beat believe belong benchmark bill blame block
book/reserve boot borrow break brew bring build bump bundle buy/purchase cache calculate/compute call cancel
cap capture carry catch cause celebrate change charge check/verify choose/pick/select cite clean clear climb
clone close/shut coach collect combine commit compare compile complete compose compress configure confirm
connect consume contact contain convert cook coordinate copy correct corrupt cost count cover crash create
curate cut damage debug decide decline decrease/reduce decrypt defeat define delete/remove deliver demand deny
depend deploy deprecate describe design destroy detect develop diagnose direct disable/deactivate discard
disconnect discover discuss dislike/hate dispatch distribute divide document donate download draft drink drive
drop duplicate earn eat edit email embed emit employ enable/activate encode encrypt end/finish enforce
enroll/enrol erase escalate estimate evict examine exceed exclude execute expect expire explain export expose
extend fail feed fetch fill filter find fire fix/repair flag flush fly follow forbid/prohibit/ban force fork
format forward freeze fund gather generate get/receive give go govern graduate grant grow guard guide handle
happen/occur hash have help/assist hide hire/recruit hold host identify ignore implement import include
increase/raise indent index inherit initialize/initialise inject insert inspect install insure integrate
interview introduce invalidate invent invite invoice invoke isolate issue join judge keep/retain kill know
label land launch lead learn lease leave lend like/enjoy/love limit lint list listen live/reside load locate
lock log look maintain make manage manufacture mark marry mask match measure meet mentor merge migrate mirror
mock moderate modify/alter monitor mount move/relocate name need/require negotiate normalize/normalise notify
obtain offer omit open operate optimize/optimise order organize/organise outsource override overwrite owe own
package page paginate paint park parse pass patch pause pay perform persist pin plan play poll post
postpone/delay power practice/practise praise prefer/favor/favour prepare prescribe present prevent print
prioritize/prioritise process produce promote propose protect provide provision proxy prune publish pull purge
push put query queue reach read rebase rebook rebuild recommend/suggest record redact redirect refactor
refresh refund refuse regenerate register reimburse reject release reload remind rename render renew rent
repeat replace replicate report reproduce request reschedule reset resize resolve rest restart/reboot restore
restrict resume retire retry return reuse revert review revoke rewrite ride roll rotate route run
sanitize/sanitise save say scale scan schedule score scrape search secure see seed sell send separate
serialize/serialise serve set share ship show/display sign sit skip sleep smoke solve sort speak spend split
sponsor squash start/begin stay stop store stream study submit subscribe summarize/summarise supersede
supervise/oversee supply support suspend swim switch sync/synchronize tag take talk teach tell terminate test
thank think throttle throw touch trace track train transfer transform translate travel treat triage trigger
truncate trust try turn tutor type uninstall unlock update upgrade upload use/utilize/utilise validate visit
vote wait wake walk want warn wash watch water wear weigh win wipe work wrap write
"""
PAST = """
bought buy, broke break, broken break, caught catch, hidden hide, rode ride, spent spend, won win, rebuilt
rebuild, brought bring, built build, began begin, begun begin, chose choose, chosen choose, drank drink,
drove drive, driven drive, ate eat, eaten eat, fed feed, found find, flew fly, forbidden forbid, froze
freeze, frozen freeze, got get, gave give, given give, went go, grew grow, had have, held hold, kept keep,
knew know, known know, led lead, lent lend, made make, met meet, paid pay, ran run, said say, saw see, seen
see, sold sell, sent send, shown show, slept sleep, spoke speak, spoken speak, took take, taken take, taught
teach, told tell, thought think, threw throw, thrown throw, woke wake, wore wear, wrote write, written write
"""
# Each takes an s in the plural.
NOUNS = """
repository/repo database/db application/app configuration/config environment/env directory/folder/dir
dependency/dep specification/spec parameter/param argument/arg variable/var certificate/cert
administrator/admin colleague/coworker/co-worker/workmate kid/child mother/mom/mum father/dad
grandmother/grandma grandfather/grandpa bicycle/bike car/automobile movie/film photo/photograph/picture
apartment/flat holiday/vacation doctor/physician phone/telephone/cellphone television/tv refrigerator/fridge
color/colour favorite/favourite organization/organisation behavior/behaviour license/licence center/centre
standup/stand-up website/site retrospective/retro approval/sign-off on-call/oncall wifi/wi-fi
frontend/front-end backend/back-end timezone/time-zone login/log-in/sign-in postmortem/post-mortem
medicine/medication sofa/couch taxi/cab boss/supervisor signup/sign-up setup/set-up startup/start-up
rollout/roll-out neighbor/neighbour theater/theatre catalog/catalogue program/programme sweater/jumper
truck/lorry pharmacy/drugstore mailbox/postbox highway/motorway stroller/pushchair diaper/nappy
lawyer/attorney motorcycle/motorbike airplane/aeroplane/plane eggplant/aubergine zucchini/courgette
yogurt/yoghurt flavor/flavour roommate/flatmate vet/veterinarian bathroom/restroom exam/examination
advertisement/advert laboratory/lab university/uni teammate/team-mate statistic/stat username/user-name
filename/file-name hostname/host-name dataset/data-set
"""
# Singular and plural are the same, since a number goes with them.
UNITS = """
second/sec minute/min hour/hr day week/wk month year/yr millisecond/ms gb/gigabyte mb/megabyte kb/kilobyte
tb/terabyte km/kilometer/kilometre kg/kilogram/kilo character/char mile
cm/centimeter/centimetre meter/metre pixel/px liter/litre
"""
PHRASES = """
THE = the | our | its; A = a | an; POSS = 's; i POSS = my; WE = we; YOU = you
NOT = not | do not | instead of | rather than | and not; NOT ED = did not; NOT O_ever = never | do not ever
NOT anymore = no longer | not any longer; anymore = any more | any longer; no, = no ,
MUST = must | have to | need to | is required to | have got to; SHOULD = should | ought to
NEEDLESS = do not have to | do not need to | need not | no need to | is not required to
CAN = can | is able to | is allowed to; CAN NOT = cannot | is unable to | is not allowed to | is not able to
will = is going to; IS ED V_forbid = is not allowed; few, = a few; little, = a little
O_now = now | currently | right now | at the moment | at present | presently | these days | nowadays
O_very = very | really | strongly | a lot | very much | highly; O_all = all | all of; O_always = always
O_also = also | as well; O_both = both; O_exactly = exactly; O_automatically = automatically; O_still = still
= please | actually | basically | definitely | indeed | o'clock; a lot of = a lot of | lots of
usually = usually | normally | typically | generally; often = often | frequently
only = only | solely | exclusively; about = approximately | roughly | around; maybe = maybe | perhaps
because = because; if = if; before = before | prior to | ahead of; until = until | till
through = through | via; and = and | &; to = in order to
at most = at most | no more than | up to | a maximum of; at least = at least | a minimum of
maximum = maximum | max; minimum = minimum; more than = more than; less than = less than | fewer than
every = every | each | per; T_every_day = daily | every day | each day | everyday | once a day
T_every_week = weekly | every week | each week | once a week
T_every_night = nightly | every night | each night
T_every_month = monthly | every month | each month | once a month
T_every_hour = hourly | every hour | once an hour
T_every_year = yearly | annually | every year | each year | once a year
T_every_quarter = quarterly | every quarter | once a quarter; T_every_weekday = every weekday | on weekdays
T_every_morning = every morning | each morning | in the mornings
T_every_evening = every evening | each evening; T_every_weekend = every weekend | on weekends | at weekends
T_clock_12:00 = noon | midday; T_clock_0:00 = midnight; 2 times = twice; 30 minute = half an hour
1 hour = an hour; % = % | percent | per cent; V_own = is responsible for | is in charge of; V_own ROLE = owner
V_manage ROLE = manager; V_maintain ROLE = maintainer; V_lead ROLE = leader; V_review ROLE = reviewer
V_dislike = do not like | cannot stand; V_like = is fond of | is a fan of
V_depend on = depend on | rely on | relies on; V_live in = is based in
V_work at = work for | is employed by | is employed at; V_happen = take place; V_enable = turn on
V_disable = turn off; V_backup = back up | backs up; ED V_enable = turned on | switched on
ED V_disable = turned off | switched off; ED V_backup = backed up; V_wake = wake up | get up
V_send = send out; ED V_send = sent out; V_use = make use of; IS ED V_name = is called; V_email = e-mail
IS ED V_limit to = is capped at; IS allergic to = have an allergy to
production = prod | production environment | prod environment; staging = staging environment
postgresql = postgres; kubernetes = k8s; javascript = js; typescript = ts
vscode = vs code | visual studio code; pr = pull request; prs = pull requests; mongodb = mongo; macos = mac os
timezone = time zone; kids = children; dependencys = dependencies; repositorys = repositories
directorys = directories; documentation = docs; dark mode = dark theme; light mode = light theme; large = big
fast = quick; short = brief | concise; information = info; authentication = auth; deadline = due date
gray = grey; codebase = code base; mandatory = compulsory; everyone = everybody; nobody = no one
phone number = telephone number; V_answer = response | responses; IS ED V_own by = belong to
V_have V_own = have its own | have their own; or later = or newer | or higher | or above
V_work remotely = work from home; V_dislike = is not a fan of; V_want = would like | wish
V_contact = reach out to | get in touch with; V_send = go out
V_handle = take care of | deal with | look after; V_cancel = call off; ED V_cancel = called off
V_postpone = put off; V_create = set up; V_choose = opt for
ED V_choose = opted for | went with | settled on | decided on; V_need = call for
V_exercise = exercise | exercises | work out; IS ED V_name = is known as; within = within | in under
every 2 week = every other week | fortnightly; immediately = immediately | right away | straight away
mainly = mainly | mostly | primarily | chiefly; rarely = rarely | seldom; sometimes = sometimes | occasionally
but = but | however; although = although | though; when = whenever; except = except for | apart from
without = with no; O_always = at all times; O_very = extremely | absolutely | severely
O_now = as of now | these days; unavailable = not available; entire = whole | entire
previous = previous | prior; additional = extra | additional; ill = sick | ill; T_relative_today = today
T_relative_yesterday = yesterday; T_relative_tomorrow = tomorrow; T_part_morning = in the morning
T_part_afternoon = in the afternoon; T_part_evening = in the evening; T_part_night = at night
T_every_afternoon = every afternoon | in the afternoons; T_every_day = on a daily basis
T_every_week = on a weekly basis; T_every_month = on a monthly basis
T_every_weekday = monday to friday | monday through friday; 2fa = two-factor authentication
ui = user interface; os = operating system; IS ED V_locate = is situated; V_start = kicks off
V_tell = inform | informs; V_use = is powered by; frontend = front end; backend = back end; website = web site
username = user name; filename = file name; hostname = host name; dataset = data set; standup = stand up
changelog = change log; wifi = wi fi; runbook = run book; whitespace = white space; lowercase = lower case
uppercase = upper case; phone = cell phone | mobile phone; usa = united states | u.s | u.s.a
uk = united kingdom | u.k; nyc = new york city; nodejs = node.js
afraid of = afraid of | scared of | frightened of; rich = wealthy; cheap = inexpensive
expensive = costly | pricey; outdated = out of date; enough = sufficient; almost = nearly
trash = garbage | rubbish; math = maths | mathematics; near = close to; next to = next to | beside
outside = outside of; during = in the course of; because of = because of | due to | owing to
regarding = regarding | concerning; usually = most of the time | as a rule
sometimes = from time to time | now and then; at least = no fewer than | no less than; at most = not more than
V_delete = get rid of; V_submit = hand in; V_discuss = talk about; V_reject = turn down
ED V_reject = turned down; V_investigate = look into | investigate | investigates
V_avoid = stay away from | steer clear of; V_like = is keen on; V_ensure = ensure | ensures | make sure
ED V_cause = resulted in; V_cause = result in | results in; V_try = attempt | attempts
V_prefer = have a preference for; largest = biggest; larger = bigger; faster = quicker; fastest = quickest
simple = straightforward; V_leave = depart | departs; ED V_leave = departed
V_email = email address | e-mail address; O_very = greatly; V_document = doc; V_approve = sign off on
ED V_approve = signed off on; ED V_approve by = signed off by; V_fix = mend; huge = enormous | massive
short = succinct; under = underneath | beneath; rarely = hardly ever; V_deploy script = deployment script
V_deploy pipeline = deployment pipeline; phd = ph.d | ph.d . | doctorate; rarely = almost never | infrequently
quickly = rapidly | swiftly; often = a lot of the time; V_stop = halt | halts; ED V_stop = halted
fiscal year = financial year; essential = crucial | vital; tidy = neat; strange = weird; enough = adequate
nearby = close by; inside = inside of; alone = by myself | on my own; abroad = overseas; soon = shortly
ED V_found = founded; originally = initially; eventually = in the end; recently = lately
previously = formerly; V_continue = carry on | continue | continues; V_search for = look for
V_talk to = talk with; V_wait for = await | awaits; V_plan to = intend to | intends to
V_decrease = cut down on | cut back on; ED V_die = died | passed away; wrong = incorrect
unreliable = not reliable; upcoming = forthcoming; happy = glad; smart = clever; toward = towards
among = amongst; while = whilst; someone = somebody; anyone = anybody; okay = ok; versus = vs
for example = for instance | e.g; id = identifier; url = web address; ip = ip address
cli = command line interface; vm = virtual machine; vms = virtual machines; ci = continuous integration
aws = amazon web services; gcp = google cloud platform; ceo = chief executive officer
"""
FOREIGN = """el la los las del una por con que le les des du une est et pas der das und ist nicht ein eine mit
il che non di um uma não het een niet och är inte bir ve"""
