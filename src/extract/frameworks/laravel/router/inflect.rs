//! English singulars as Laravel forms them, which decide the parameters of resource routes.
//! They follow Doctrine's inflector, mistakes included, so no general library would do.

const UNCHANGED: &str = "advice aircraft amoyese art audio baggage bison borghese bream breeches \
    britches buffalo butter cantus carp cattle chassis clippers clothes clothing coal cod coitus \
    compensation congoese contretemps coreopsis corps cotton data debris deer diabetes djinn \
    education eland elk emoji equipment evidence faroese fascia feedback fish flounder flour \
    foochowese food fuchsia furniture galleria gallows genevese genoese gilbertese gold \
    headquarters herpes hijinks homework hottentotese impatience information innings jackanapes \
    jeans jedi kin kiplingese knowledge kongoese leather love lucchese luggage mackerel mafia \
    maltese management metadata mews militia money moose mumps music nankingese news nexus niasese \
    nutrition offspring oil pants patience pekingese petunia piedmontese pincers pistoiese plankton \
    pliers pokemon police polish portuguese proceedings progress rabies rain research rhinoceros \
    rice salmon sand sarawakese scissors sepia series shavese shears sheep shorts siemens silk sms \
    soap spam species staff sugar swine talent tights toothpaste traffic travel trivia trousers \
    trout tuna us utopia vermontese vinegar weather wenchowese wheat whiting wildebeest wood wool \
    yengeese";

/// Whole words, as `plural:singular`.
const IRREGULAR: &str = "abuses:abuse atlases:atlas avalanches:avalanche axes:axe blouses:blouse \
    caches:cache canvases:canvas chateaux:chateau children:child cookies:cookie criteria:criterion \
    curricula:curriculum curves:curve emphases:emphasis feet:foot foes:foe gases:gas geese:goose \
    genera:genus genies:genie graffiti:graffito graves:grave hippopotami:hippopotamus hoaxes:hoax \
    larvae:larva leaves:leaf lenses:lens loaves:loaf media:medium memoranda:memorandum men:man \
    monies:money mythoi:mythos neuroses:neurosis niches:niche niveaux:niveau numina:numen \
    oases:oasis oxen:ox passersby:passerby penises:penis people:person plateaux:plateau \
    runners-up:runner-up saves:save sieves:sieve sons-in-law:son-in-law teeth:tooth thieves:thief \
    uses:use valves:valve waves:wave zombies:zombie bases:basis";

/// Endings, as `plural:singular`. The first that fits is taken.
const ENDINGS: &str = "statuses:status status:status campus:campus menus:menu quizzes:quiz \
    matrices:matrix vertices:vertex indices:index aliases:alias alias:alias alumni:alumnus \
    bacilli:bacillus cacti:cactus foci:focus fungi:fungus nuclei:nucleus radii:radius \
    stimuli:stimulus syllabi:syllabus termini:terminus virii:virius viri:virus faxes:fax taxes:tax \
    waxes:wax analyses:analysis axes:axis crises:crisis testes:testis theses:thesis shoes:shoe \
    slaves:slave oes:o ouses:ouse auses:ause uses:us mice:mouse lice:louse xes:x ches:ch sses:ss \
    shes:sh movies:movie series:series quies:quy aies:aie eies:eie iies:iie oies:oie uies:uie \
    yies:yie ies:y lves:lf rves:rf tives:tive hives:hive drives:drive dives:dive olives:olive \
    fves:fve oves:ove ves:fe diagnoses:diagnosis prognoses:prognosis synopses:synopsis taxa:taxon \
    criteria:criterion ta:tum ia:ium people:person men:man children:child feet:foot news:news s:";

/// Endings, as `singular:plural`.
const PLURAL_ENDINGS: &str = "quiz:quizzes index:indices matrix:matrices sis:ses x:xes ch:ches \
    ss:sses sh:shes ay:ays ey:eys oy:oys uy:uys y:ies ife:ives lf:lves person:people child:children \
    status:statuses alias:aliases campus:campuses bus:buses tum:ta ium:ia s:s :s";

fn pairs(table: &'static str) -> impl Iterator<Item = (&'static str, &'static str)> {
    table.split(' ').filter_map(|pair| pair.split_once(':'))
}

fn is_unchanged(word: &str) -> bool {
    let is_media = word.strip_suffix("media").is_some_and(|start| {
        !start.is_empty() && start.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    });
    is_media || UNCHANGED.split(' ').any(|unchanged| unchanged == word)
}

pub fn singular(word: &str) -> String {
    if word.to_ascii_lowercase().ends_with("ss") {
        return word.to_owned();
    }
    inflect(word, pairs(IRREGULAR), ENDINGS)
}

pub fn plural(word: &str) -> String {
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
    let Some((from, to)) = rule.filter(|_| !is_unchanged(&lower)) else { return word.to_owned() };
    // The letters that stay keep their case.
    let kept = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
    let inflected = format!("{}{}", &word[..word.len() - from.len() + kept], &to[kept..]);
    if word == word.to_ascii_uppercase() && word != lower {
        inflected.to_ascii_uppercase()
    } else {
        inflected
    }
}
