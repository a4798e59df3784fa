//! English singulars and plurals as Laravel forms them, for resource routes and `Str`.
//! They follow Doctrine's inflector, mistakes included, so no general library would do.

const UNCHANGED: &str = "advice aircraft amoyese art audio baggage bison borghese bream breeches \
    britches buffalo butter cantus carp cattle chassis clippers clothing coal cod coitus \
    compensation congoese contretemps coreopsis corps cotton data debris deer diabetes djinn \
    education eland elk emoji equipment evidence faroese feedback fish flounder flour foochowese \
    food furniture gallows genevese genoese gilbertese gold headquarters herpes hijinks homework \
    hottentotese impatience information innings jackanapes jeans jedi kin kiplingese knowledge \
    kongoese leather love lucchese luggage mackerel maltese management metadata mews money moose \
    mumps music nankingese news nexus niasese nutrition offspring oil patience pekingese \
    piedmontese pincers pistoiese plankton pliers pokemon police polish portuguese proceedings \
    progress rabies rain research rhinoceros rice salmon sand sarawakese scissors series shavese \
    shears sheep siemens silk sms soap spam species staff sugar swine talent toothpaste traffic \
    travel trivia trousers trout tuna us vermontese vinegar weather wenchowese wheat whiting \
    wildebeest wood wool yengeese";
const UNCHANGED_AS_SINGULAR: &str = "clothes fascia fuchsia galleria mafia militia pants petunia \
    sepia utopia shorts tights";
const UNCHANGED_AS_PLURAL: &str = "media people recommended related";

/// Whole words, as `plural:singular`.
const IRREGULAR: &str = "abuses:abuse atlases:atlas avalanches:avalanche axes:axe axes:axis \
    beefs:beef blouses:blouse brownies:brownie caches:cache cafes:cafe canvases:canvas caves:cave \
    chateaux:chateau cookies:cookie curricula:curriculum curves:curve dominoes:domino echoes:echo \
    emphases:emphasis epochs:epoch foes:foe gases:gas geese:goose genera:genus genies:genie \
    graffiti:graffito graves:grave hippopotami:hippopotamus hoaxes:hoax humans:human irises:iris \
    larvae:larva leaves:leaf lenses:lens loaves:loaf media:medium memoranda:memorandum \
    monies:money mottoes:motto mythoi:mythos neuroses:neurosis niches:niche niveaux:niveau \
    numina:numen oases:oasis oxen:ox passersby:passerby penises:penis plateaux:plateau \
    runners-up:runner-up safes:safe saves:save sieves:sieve sons-in-law:son-in-law teeth:tooth \
    thieves:thief tornadoes:tornado trilbys:trilby turfs:turf valves:valve waves:wave \
    zombies:zombie";

/// Endings, as `plural:singular`. The first that fits is taken.
const ENDINGS: &str = "statuses:status status:status campus:campus menus:menu quizzes:quiz \
    matrices:matrix vertices:vertex indices:index aliases:alias alias:alias alumni:alumnus \
    bacilli:bacillus cacti:cactus foci:focus fungi:fungus nuclei:nucleus radii:radius \
    stimuli:stimulus syllabi:syllabus termini:terminus virii:virius viri:virus faxes:fax \
    taxes:tax waxes:wax analyses:analysis axes:axis crises:crisis testes:testis theses:thesis \
    shoes:shoe slaves:slave oes:o ouses:ouse auses:ause uses:us mice:mouse lice:louse xes:x \
    ches:ch sses:ss shes:sh movies:movie series:series quies:quy aies:aie eies:eie iies:iie \
    oies:oie uies:uie yies:yie ies:y lves:lf rves:rf tives:tive hives:hive drives:drive \
    dives:dive olives:olive fves:fve oves:ove ves:fe diagnoses:diagnosis prognoses:prognosis \
    synopses:synopsis taxa:taxon regatta:regatta criteria:criterion ta:tum ia:ium people:person \
    men:man children:child feet:foot news:news s:";

/// Endings, as `singular:plural`.
const PLURAL_ENDINGS: &str = "status:statuses quiz:quizzes mouse:mice louse:lice matrix:matrices \
    matrex:matrices vertex:vertices vertix:vertices index:indices indix:indices x:xes ch:ches \
    ss:sses sh:shes quy:quies ay:ays ey:eys iy:iys oy:oys uy:uys yy:yys y:ies gulf:gulfs ffe:ffes \
    fe:ves lf:lves rf:rves sis:ses tum:ta ium:ia taxon:taxa criterion:criteria person:people \
    man:men child:children foot:feet buffalo:buffaloes hero:heroes potato:potatoes \
    tomato:tomatoes volcano:volcanoes alumnus:alumni bacillus:bacilli cactus:cacti focus:foci \
    fungus:fungi nucleus:nuclei radius:radii stimulus:stimuli syllabus:syllabi terminus:termini \
    virus:viri us:uses alias:aliases axis:axes testis:testes s:s :s";

fn pairs(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split(' ').filter_map(|pair| pair.split_once(':'))
}

/// Whether a word is one other word and then `end`, as `multimedia` is.
fn is_compound(word: &str, end: &str) -> bool {
    word.strip_suffix(end).is_some_and(|start| {
        !start.is_empty()
            && start.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    })
}

fn is_unchanged(word: &str, further: &str) -> bool {
    is_compound(word, "media")
        || matches!(word, "" | "sea bass" | "sea-bass" | "social media")
        || UNCHANGED.split(' ').chain(further.split(' ')).any(|unchanged| unchanged == word)
}

pub fn singular(word: &str) -> String {
    let lower = word.to_ascii_lowercase();
    if lower.ends_with("ss") || is_unchanged(&lower, UNCHANGED_AS_SINGULAR) {
        return word.to_owned();
    }
    let whole = pairs(IRREGULAR).chain(pairs("bases:basis uses:use ies:ie ves:ve"));
    inflect(word, whole, ENDINGS)
}

pub fn plural(word: &str) -> String {
    let lower = word.to_ascii_lowercase();
    let ends_in_word =
        word.ends_with(|last: char| last.is_ascii_alphanumeric() || !last.is_ascii());
    if !ends_in_word || is_compound(&lower, "ware") || is_unchanged(&lower, UNCHANGED_AS_PLURAL) {
        return word.to_owned();
    }
    inflect(word, pairs(IRREGULAR).map(|(plural, singular)| (singular, plural)), PLURAL_ENDINGS)
}

fn inflect(
    word: &str,
    mut whole: impl Iterator<Item = (&'static str, &'static str)>,
    endings: &'static str,
) -> String {
    let lower = word.to_ascii_lowercase();
    let rule = (whole.find(|(from, _)| *from == lower))
        .or_else(|| pairs(endings).find(|(from, _)| lower.ends_with(from)));
    let Some((from, to)) = rule else { return word.to_owned() };
    // The letters that stay keep their case.
    let kept = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
    let inflected = format!("{}{}", &word[..word.len() - from.len() + kept], &to[kept..]);
    if word == word.to_ascii_uppercase() && word != lower {
        inflected.to_ascii_uppercase()
    } else {
        inflected
    }
}
