# The facets of a person's life, each with the words and phrases that express it, between commas.
# A word matches in any case, as it stands or by its lemma. A final DATE stands for any date.
achievement: >-
  achieve, achievement, accomplish, accomplishment, discover, discovery, invent, invention, award,
  prize, medal, trophy, honor, honour, knighthood, knighted, laureate, nobel, pulitzer, oscar,
  grammy, emmy, hall of fame, win, champion, championship, world record, pioneer, founded, co-found,
  establish, create, compose, publish, wrote, best-selling, bestseller, best known, known for,
  known as, famous, famed, renowned, acclaimed, celebrated, legendary, distinguished, elect,
  re-elect, appoint, nominate, promoted, breakthrough, the first woman, the first man, career
background: >-
  upper-class, middle-class, working-class, upper class, middle class, working class, poor, poverty,
  wealthy, privileged, aristocrat, aristocratic, humble, peasant, orphan, childhood, upbringing,
  grow up, brought up, raised in, raised by, son of, daughter of, grandson of, granddaughter of,
  native of, hometown, home town, ancestor, descendant, heir, heiress, dynasty, immigrant, emigrate,
  refugee, former, formerly, veteran, serve as, work as
education: >-
  college, university, academy, high school, law school, medical school, boarding school, seminary,
  conservatory, educate, education, graduate, graduation, undergraduate, studied, degree in,
  law degree, diploma, doctorate, ph.d., phd, mba, bachelor's, master's, scholarship, fellowship,
  thesis, alumnus, alumna, alma mater, dropout, drop out, self-taught, apprentice, harvard, yale,
  princeton, stanford, oxford, cambridge
ethnicity: >-
  latino, latina, hispanic, chicano, african-american, african american, asian-american,
  asian american, chinese-american, native american, black man, black woman, white man, white woman,
  caucasian, arab, kurd, kurdish, berber, roma, slav, basque, tamil, zulu, xhosa, maori, inuit,
  aboriginal, indigenous, mixed-race, biracial, ethnic, ethnicity, descent, ancestry
life event: >-
  born, birth, birthday, die, death, pass away, funeral, buried, marry, marriage, wedding, wed,
  engaged to, divorce, widow, widower, widowed, remarry, wife, husband, give birth, adopted,
  survived by, retire, retirement, resign, resignation, step down, join, enlist, move to, exile,
  inherit, succeeded, sworn in, take office, ordain, crowned, debut, year-old, years old, at age,
  at the age of
nationality: >-
  citizen, citizenship, nationality, naturalized, naturalised, afghan, algerian, american,
  argentine, argentinian, australian, austrian, bangladeshi, belgian, brazilian, british, briton,
  bulgarian, cambodian, canadian, chilean, chinese, colombian, croatian, cuban, czech, danish, dutch,
  egyptian, englishman, englishwoman, ethiopian, filipino, finnish, french, german, ghanaian, greek,
  hungarian, icelandic, indian, indonesian, iranian, iraqi, irish, israeli, italian, jamaican,
  japanese, jordanian, kenyan, korean, latvian, lebanese, libyan, lithuanian, malaysian, mexican,
  moroccan, nepalese, new zealander, nigerian, norwegian, pakistani, palestinian, peruvian,
  portuguese, romanian, russian, saudi, scottish, serbian, south african, soviet, spaniard, spanish,
  sudanese, swedish, swiss, syrian, taiwanese, thai, turkish, ugandan, ukrainian, venezuelan,
  vietnamese, welsh
opinion: >-
  love, beloved, adore, admire, revere, respected, praise, hail, idolize, idolise, popular,
  unpopular, detest, hate, loathe, despise, revile, feared, criticize, criticise, denounce,
  controversial, notorious, infamous, reputation, regarded as, considered, seen as, described as,
  charismatic, outspoken, influential, brilliant, gifted, talented, genius, greatest, hero, villain
political thinking: >-
  fascist, nazi, neo-nazi, marxist, leninist, maoist, communist, socialist, social democrat,
  christian democrat, anarchist, liberal, conservative, libertarian, progressive, centrist, moderate,
  radical, populist, nationalist, separatist, monarchist, royalist, republican, democrat, tory,
  leftist, left-wing, right-wing, far-right, far-left, feminist, pacifist, environmentalist,
  reformist, revolutionary, hard-liner, hardliner, anti-war, antiwar, anti-apartheid, civil rights,
  human rights, ideology
religion: >-
  muslim, moslem, islam, islamic, sunni, shiite, shia, catholic, protestant, christian, anglican,
  episcopal, episcopalian, baptist, methodist, lutheran, presbyterian, evangelical, mormon, quaker,
  jew, jewish, judaism, hindu, buddhist, sikh, atheist, agnostic, devout, religious, religion,
  born-again, convert to, baptize, baptise
sexual orientation: >-
  gay, lesbian, bisexual, bi-sexual, homosexual, homosexuality, heterosexual, asexual, queer,
  same-sex, sexual orientation, sexuality
tragedy: >-
  drug addict, addiction, alcoholic, alcoholism, overdose, suicide, murder, assassinate,
  assassination, kill, slain, kidnap, abduct, hostage, torture, crash, accident, drown, injure,
  wounded, paralyze, paralyse, disabled, illness, disease, cancer, tumor, tumour, stroke,
  heart attack, coma, diagnose, bankrupt, bankruptcy, scandal, disgrace, arrest, indict, convict,
  sentenced, imprison, jail, prison, executed, oust, overthrow, tragedy, tragic
relevant person: >-
  writer, author, novelist, poet, playwright, journalist, reporter, editor, publisher, anchor,
  broadcaster, musician, composer, singer, songwriter, conductor, pianist, guitarist, actor, actress,
  director, producer, entertainer, comedian, dancer, star, artist, painter, sculptor, architect,
  photographer, designer, scientist, physicist, chemist, biologist, mathematician, economist,
  historian, philosopher, professor, scholar, teacher, inventor, engineer, explorer, astronaut,
  pilot, physician, doctor, surgeon, lawyer, attorney, prosecutor, judge, politician, statesman,
  president, prime minister, premier, chancellor, minister, secretary, secretary-general, senator,
  congressman, congresswoman, governor, mayor, ambassador, diplomat, adviser, strategist, leader,
  king, queen, prince, princess, emperor, dictator, commander, admiral, soldier, pope, archbishop,
  bishop, priest, pastor, rabbi, activist, advocate, campaigner, dissident, founder, chairman,
  chairwoman, chief executive, businessman, businesswoman, entrepreneur, banker, financier, investor,
  billionaire, tycoon, philanthropist, athlete, player, footballer, coach
temporal expression: >-
  in DATE, from DATE, since DATE, until DATE, between DATE, during DATE, for DATE
